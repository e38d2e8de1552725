package dev.cuboid.tests.ops;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.ops.Images;
import java.awt.Point;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each layout of a picture arrives with its values. Every picture is a part of a larger one. */
@CuboidTest
class PictureLayoutsTest {
  private static final int WIDTH = 13;
  private static final int HEIGHT = 5;
  private static final ColorSpace GREY = ColorSpace.getInstance(ColorSpace.CS_GRAY);
  private static final ColorSpace SRGB = ColorSpace.getInstance(ColorSpace.CS_sRGB);

  private final Random random = new Random(12);

  enum Sample {
    UINT8(DataBuffer.TYPE_BYTE),
    UINT16(DataBuffer.TYPE_USHORT),
    INT16(DataBuffer.TYPE_SHORT),
    INT32(DataBuffer.TYPE_INT),
    FLOAT32(DataBuffer.TYPE_FLOAT),
    FLOAT64(DataBuffer.TYPE_DOUBLE);

    final int dataType;

    Sample(int dataType) {
      this.dataType = dataType;
    }

    ElementType type() {
      return ElementType.valueOf(name());
    }
  }

  @ParameterizedTest
  @EnumSource
  void greyKeepsItsTypeAndSamplesWithAndWithoutAlpha(Sample sample, Device gpu) {
    for (BufferedImage grey : layouts(GREY, sample, false)) {
      assertBands(Images.fromImage(gpu, grey), sample.type(), grey.getRaster(), 0);
      assertBands(Images.fromImageAsRgb(gpu, grey), sample.type(), grey.getRaster(), 0, 0, 0);
    }
    for (BufferedImage grey : layouts(GREY, sample, true)) {
      assertBands(Images.fromImage(gpu, grey), sample.type(), grey.getRaster(), 0, 0, 0, 1);
      assertBands(Images.fromImageAsRgb(gpu, grey), sample.type(), grey.getRaster(), 0, 0, 0);
      assertBands(Images.fromRaster(gpu, grey.getRaster()), sample.type(), grey.getRaster(), 0, 1);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "UINT8")
  void deepColourKeepsItsTypeAndSamples(Sample sample, Device gpu) {
    for (BufferedImage colour : layouts(SRGB, sample, false)) {
      assertBands(Images.fromImage(gpu, colour), sample.type(), colour.getRaster(), 0, 1, 2);
    }
    for (BufferedImage colour : layouts(SRGB, sample, true)) {
      assertBands(Images.fromImage(gpu, colour), sample.type(), colour.getRaster(), 0, 1, 2, 3);
      assertBands(Images.fromImageAsRgb(gpu, colour), sample.type(), colour.getRaster(), 0, 1, 2);
    }
  }

  @Test
  void eightBitColourKeepsItsSamplesInAnyRgbSpace(Device gpu) {
    for (ColorSpace space : List.of(SRGB, ColorSpace.getInstance(ColorSpace.CS_LINEAR_RGB))) {
      for (BufferedImage opaque : layouts(space, Sample.UINT8, false)) {
        assertBands(
            Images.fromImage(gpu, opaque), ElementType.UINT8, opaque.getRaster(), 0, 1, 2, -1);
      }
      for (BufferedImage clear : layouts(space, Sample.UINT8, true)) {
        assertBands(Images.fromImage(gpu, clear), ElementType.UINT8, clear.getRaster(), 0, 1, 2, 3);
      }
    }
  }

  @Test
  void eightBitColourOfAnotherSpaceIsConvertedToRgb(Device gpu) {
    ColorSpace xyz = ColorSpace.getInstance(ColorSpace.CS_CIEXYZ);
    BufferedImage picture = layouts(xyz, Sample.UINT8, false).get(0);
    try (Array2D grid = Images.fromImage(gpu, picture)) {
      assertArrayEquals(colours(picture), colours(Images.toImage(grid)));
    }
  }

  @Test
  void tenPackedBitsBecomeShorts(Device gpu) {
    int ten = 0x3ff;
    BufferedImage packed =
        filled(
            ImageTypeSpecifier.createPacked(
                SRGB, ten << 20, ten << 10, ten, 0, DataBuffer.TYPE_INT, false));
    assertBands(Images.fromImage(gpu, packed), ElementType.UINT16, packed.getRaster(), 0, 1, 2);
  }

  /** Packed, premultiplied and indexed ones among them. */
  @Test
  void javasOwnKindsOfColourShowTheSameAndGiveTheirRasters(Device gpu) {
    for (int kind = BufferedImage.TYPE_INT_RGB; kind <= BufferedImage.TYPE_BYTE_INDEXED; kind++) {
      if (kind == BufferedImage.TYPE_BYTE_GRAY || kind == BufferedImage.TYPE_USHORT_GRAY) {
        continue;
      }
      BufferedImage picture = filled(ImageTypeSpecifier.createFromBufferedImageType(kind));
      int[] opaque = Arrays.stream(colours(picture)).map(argb -> argb | 0xff << 24).toArray();
      try (Array2D rgba = Images.fromImage(gpu, picture);
          Array2D rgb = Images.fromImageAsRgb(gpu, picture)) {
        assertEquals(List.of(ElementType.UINT8, 4), List.of(rgba.elementType(), rgba.channels()));
        assertArrayEquals(colours(picture), colours(Images.toImage(rgba)), "kind " + kind);
        assertArrayEquals(opaque, colours(Images.toImage(rgb)), "kind " + kind);
      }
      Raster raster = picture.getRaster();
      int[] bands = IntStream.range(0, raster.getNumBands()).toArray();
      assertBands(Images.fromRaster(gpu, raster), ElementType.UINT8, raster, bands);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "FLOAT32, 0.25, 1.5",
    "FLOAT64, 1e-300, -7",
    "INT16, -1000, 32767",
    "INT32, -70000, 9"
  })
  void aOneChannelTiffKeepsItsValues(Sample sample, double first, double second, Device gpu)
      throws IOException {
    BufferedImage picture = layouts(GREY, sample, false).get(0).getSubimage(0, 0, 2, 1);
    picture.getRaster().setPixels(0, 0, 2, 1, new double[] {first, second});

    try (Array2D grid = Images.fromImage(gpu, savedAndRead(picture, "tiff"))) {
      assertEquals(sample.type(), grid.elementType());
      assertEquals(List.of(first, second), List.of(grid.get(0, 0), grid.get(1, 0)));
    }
  }

  @Test
  void anOpaquePictureGoesThereAndBackAndIntoAJpeg(Device gpu) throws IOException {
    int[] orange = new int[16 * 16];
    Arrays.fill(orange, 0xf08020);
    BufferedImage picture = new BufferedImage(16, 16, BufferedImage.TYPE_INT_RGB);
    picture.setRGB(0, 0, 16, 16, orange, 0, 16);

    try (Array2D grid = Images.fromImageAsRgb(gpu, picture)) {
      Raster saved = savedAndRead(Images.toImage(grid), "jpeg").getRaster();
      assertArrayEquals(new double[] {0xf0, 0x80, 0x20}, saved.getPixel(8, 8, (double[]) null), 3);
    }
  }

  @Test
  void aLargeRasterAnywhereInThePlaneArrivesWhole(Device gpu) {
    WritableRaster large =
        Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, 1100, 1000, 1, new Point(-3, 7));
    byte[] values = new byte[1100 * 1000];
    random.nextBytes(values);
    large.setDataElements(-3, 7, 1100, 1000, values);
    try (Array2D grid = Images.fromRaster(gpu, large)) {
      assertArrayEquals(values, grid.toByteArray());
    }
  }

  @Test
  void ofFiveBandsSomeMustBePicked(Device gpu) {
    WritableRaster five = Raster.createBandedRaster(DataBuffer.TYPE_USHORT, WIDTH, HEIGHT, 5, null);
    fill(five);
    assertRefused(() -> Images.fromRaster(gpu, five), "5 bands", "createChild");
    Raster picked = five.createChild(0, 0, WIDTH, HEIGHT, 0, 0, new int[] {4, 1});
    assertBands(Images.fromRaster(gpu, picked), ElementType.UINT16, five, 4, 1);
  }

  /**
   * A picture whose bands are interleaved in reverse order, and one with an array for each band.
   */
  private List<BufferedImage> layouts(ColorSpace space, Sample sample, boolean hasAlpha) {
    int bands = space.getNumComponents() + (hasAlpha ? 1 : 0);
    int[] reversed = IntStream.range(0, bands).map(band -> bands - 1 - band).toArray();
    int type = sample.dataType;
    return List.of(
        filled(ImageTypeSpecifier.createInterleaved(space, reversed, type, hasAlpha, false)),
        filled(
            ImageTypeSpecifier.createBanded(
                space, reversed, new int[bands], type, hasAlpha, false)));
  }

  private BufferedImage filled(ImageTypeSpecifier layout) {
    BufferedImage whole = layout.createBufferedImage(WIDTH + 5, HEIGHT + 3);
    fill(whole.getRaster());
    if (whole.isAlphaPremultiplied()) {
      // Random samples could be brighter than their alpha allows.
      int[] colours = random.ints((WIDTH + 5) * (HEIGHT + 3)).toArray();
      whole.setRGB(0, 0, WIDTH + 5, HEIGHT + 3, colours, 0, WIDTH + 5);
    }
    return whole.getSubimage(3, 2, WIDTH, HEIGHT);
  }

  /** A raster of integers keeps the low bits, so every type gets its whole range. */
  private void fill(WritableRaster raster) {
    int count = raster.getWidth() * raster.getHeight() * raster.getNumBands();
    double[] samples = random.doubles(count, -2e9, 2e9).toArray();
    raster.setPixels(0, 0, raster.getWidth(), raster.getHeight(), samples);
  }

  /** Closes the grid. Its channels must be these bands, where -1 stands for an opaque alpha. */
  private static void assertBands(Array2D grid, ElementType type, Raster raster, int... bands) {
    try (grid) {
      assertEquals(List.of(type, bands.length), List.of(grid.elementType(), grid.channels()));
      double[] expected = new double[WIDTH * HEIGHT * bands.length];
      for (int i = 0; i < expected.length; i++) {
        int pixel = i / bands.length;
        int band = bands[i % bands.length];
        expected[i] = band < 0 ? 255 : raster.getSampleDouble(pixel % WIDTH, pixel / WIDTH, band);
      }
      assertArrayEquals(expected, Values.download(grid).flat, raster::toString);
    }
  }

  private static int[] colours(BufferedImage picture) {
    return picture.getRGB(0, 0, WIDTH, HEIGHT, null, 0, WIDTH);
  }

  private static BufferedImage savedAndRead(BufferedImage picture, String format)
      throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    assertTrue(ImageIO.write(picture, format, file), "no writer takes " + picture);
    return ImageIO.read(new ByteArrayInputStream(file.toByteArray()));
  }
}
