package dev.cuboid.tests.ops;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.ops.Images;
import dev.cuboid.ops.Ops;
import dev.cuboid.tests.support.ChildJvm;
import java.awt.image.BufferedImage;
import java.util.List;
import org.junit.jupiter.api.Test;

class ImagesTest extends OperationFixture {
  @Test
  void greyPicturesKeepTheirValuesBothWays() {
    for (int type : new int[] {BufferedImage.TYPE_BYTE_GRAY, BufferedImage.TYPE_USHORT_GRAY}) {
      int unit = type == BufferedImage.TYPE_BYTE_GRAY ? 50 : 13_000;
      BufferedImage picture = new BufferedImage(5, 4, type).getSubimage(1, 2, 3, 2);
      int[] values = {0, unit, 2 * unit, 3 * unit, 4 * unit, 5 * unit};
      picture.getRaster().setPixels(0, 0, 3, 2, values);
      try (Array2D grid = Images.fromImage(gpu, picture)) {
        Values.of(new Extent(3, 2), 1, (x, y, z, c) -> unit * (x + 3 * y)).assertIn(grid, 0, type);
        assertEquals(type, Images.toImage(grid).getType());
        assertArrayEquals(values, samples(Images.toImage(grid)));
      }
    }
  }

  @Test
  void colourIsRedGreenBlueAlpha() {
    BufferedImage picture = new BufferedImage(2, 1, BufferedImage.TYPE_4BYTE_ABGR);
    picture.setRGB(1, 0, 0x80_f0_20_10);
    try (Array2D grid = Images.fromImage(gpu, picture)) {
      assertArrayEquals(
          new double[] {0, 0, 0, 0, 0xf0, 0x20, 0x10, 0x80}, Values.download(grid).flat);
      assertEquals(0x80_f0_20_10, Images.toImage(grid).getRGB(1, 0));
    }
  }

  @Test
  void otherValuesAreSpreadOverTheirRangeOrAGivenOne() {
    Array2D slice = holding(Values.row(-10, 0, 7, 41)).slice(0);
    assertArrayEquals(new int[] {0, 50, 85, 255}, samples(Images.toImage(slice)));
    assertArrayEquals(new int[] {0, 0, 119, 255}, samples(Images.toImage(slice, 0, 15)));
    assertArrayEquals(new int[] {0}, samples(Images.toImage(slice.region(2, 0, 1, 1))));
  }

  @Test
  void threeChannelsAreRedGreenAndBlueOverOneRange() {
    Array2D colour = poisoned(new Extent(2, 1), 3, ElementType.FLOAT32).slice(0);
    colour.upload(new float[] {-10, 0, 7, 41, 7, 0});
    assertArrayEquals(new int[] {0, 50, 85, 255, 85, 50}, samples(Images.toImage(colour)));
    assertEquals(0xff_00_32_55, Images.toImage(colour).getRGB(0, 0));
  }

  @Test
  void whatMakesNoPictureIsRefused() {
    Array2D pairs = poisoned(new Extent(2, 2), 2, ElementType.UINT8).slice(0);
    assertRefused(() -> Images.toImage(pairs), "not 2");
    Array2D undefined = holding(Values.row(1, Double.NaN)).slice(0);
    assertRefused(() -> Images.toImage(undefined), "NaN");
    assertRefused(() -> Images.toImage(undefined, 3, 3), "3.0 and 3.0");
  }

  @Test
  void theOtherOperationsNeedNeitherTheDesktopModuleNorNvrtc() throws Exception {
    var result =
        ChildJvm.run(Sum.class, List.of("--limit-modules=java.base", "-Dcuboid.nvrtc=/absent"));
    assertEquals("6.0", result.output().strip());
  }

  static final class Sum {
    private Sum() {}

    public static void main(String[] arguments) {
      try (Device device = Device.open();
          Array2D image = Array2D.of(device, new float[] {1, 2, 3}, 3, 1)) {
        System.out.println(Ops.sum(image));
      }
    }
  }

  private static int[] samples(BufferedImage image) {
    return image.getRaster().getPixels(0, 0, image.getWidth(), image.getHeight(), (int[]) null);
  }
}
