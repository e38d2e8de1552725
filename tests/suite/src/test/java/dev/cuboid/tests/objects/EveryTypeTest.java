package dev.cuboid.tests.objects;

import static dev.cuboid.ElementType.FLOAT64;
import static dev.cuboid.ElementType.INT64;
import static dev.cuboid.ElementType.INT8;
import static dev.cuboid.ElementType.UINT16;
import static dev.cuboid.ElementType.UINT32;
import static dev.cuboid.ElementType.UINT64;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.DriverException;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Kernel;
import dev.cuboid.LaunchConfig;
import dev.cuboid.Sampling;
import dev.cuboid.Scope;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.ChildJvm;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The short ways to make a grid of any type, 64-bit integers, and three channels. */
@CuboidTest
class EveryTypeTest {
  private static final long[] LONGS = {Long.MIN_VALUE, -1, (1L << 53) + 1, Long.MAX_VALUE};

  @Test
  void ofTakesTheArrayOfEachType(Device gpu) {
    try (Scope scope = gpu.newScope()) {
      assertEquals(
          65_535, scope.own(Volume3D.of(gpu, new short[] {1, -1}, 1, 1, 2, UINT16)).get(0, 0, 1));
      assertEquals(-1, scope.own(Array2D.of(gpu, new byte[] {1, -1}, 2, 1, INT8)).get(1, 0));
      assertEquals(0xffff_ffffL, scope.own(DeviceBuffer.of(gpu, new int[] {-1}, UINT32)).get(0));
      assertEquals(Math.PI, scope.own(Array2D.of(gpu, new double[] {Math.PI}, 1, 1)).get(0, 0));
      assertArrayEquals(LONGS, scope.own(Volume3D.of(gpu, LONGS, 2, 1, 2, INT64)).toLongArray());
      assertRefused(() -> Volume3D.of(gpu, new short[2], 1, 1, 2, FLOAT64), "short[2]", "double");
    }
  }

  @ParameterizedTest
  @EnumSource
  void zerosAndLikeGiveEveryType(ElementType type, Device gpu) {
    try (Volume3D volume = Volume3D.zeros(gpu, 3, 2, 2, type);
        Array2D image = Array2D.zeros(gpu, 3, 2, type);
        DeviceBuffer buffer = DeviceBuffer.zeros(gpu, 3, type);
        Volume3D floats = Volume3D.builder(gpu, 3, 2, 2).withChannels(3).build();
        Volume3D like = Volume3D.like(floats, type)) {
      for (Grid grid : List.of(volume, image, buffer, like)) {
        assertEquals(type, grid.elementType());
        byte[] bytes = new byte[(int) grid.extent().elements() * grid.channels() * type.bytes()];
        Arrays.fill(bytes, (byte) 1);
        grid.download(ByteBuffer.wrap(bytes));
        assertArrayEquals(new byte[bytes.length], bytes);
      }
      assertEquals(3, like.channels());
    }
  }

  @Test
  void longsMoveExactlyAndReadAsTheNearestDouble(Device gpu) {
    long[] back = new long[LONGS.length + 1];
    try (DeviceBuffer unsigned = DeviceBuffer.zeros(gpu, 4, UINT64)) {
      unsigned.uploadAsync(LONGS).join();
      unsigned.download(back, 1);
      assertArrayEquals(LONGS, Arrays.copyOfRange(back, 1, back.length));
      assertEquals(0x1p63, unsigned.get(0));
      assertEquals(0x1p64, unsigned.get(1));
      unsigned.fill(0x1.8p63);
      assertEquals(3L << 62, unsigned.toLongArray()[3]);
      assertRefused(() -> unsigned.fill(0x1p64), "from 0 to 18446744073709551615");
      assertRefused(() -> unsigned.fill(-1), "UINT64");
    }
  }

  @Test
  void kernelsTakeLongsAndThreeChannels(Device gpu) {
    Kernel kernel =
        gpu.compile(
                """
                #include <cuboid.cuh>
                __global__ void sum(cuboid::View2D<uchar3> in, long long* out) {
                  uchar3 p = in(1, 0);
                  out[0] += p.x + 10 * p.y + 100 * p.z;
                }\
                """)
            .kernel("sum");
    try (Array2D rgb =
            Array2D.builder(gpu, 2, 1).withElementType(ElementType.UINT8).withChannels(3).build();
        DeviceBuffer total = DeviceBuffer.of(gpu, new long[] {1L << 60}, INT64)) {
      rgb.upload(new byte[] {9, 9, 9, 1, 2, 3});
      kernel.launch(LaunchConfig.of(new Extent(1, 1), new Extent(1, 1)), rgb, total);
      assertArrayEquals(new long[] {(1L << 60) + 321}, total.toLongArray());
      assertRefused(() -> rgb.texture(Sampling.nearest()), "3-channel UINT8", "as a view");
    }
  }

  @Test
  void aPitchedGridThatDoesNotFitNamesItsPadding() throws Exception {
    ChildJvm.run(Narrow.class, List.of()).assertSucceeded();
  }

  static final class Narrow {
    public static void main(String[] arguments) {
      try (Device gpu = Device.open()) {
        int rows = (int) (gpu.totalMemory() / 400);
        assertRefused(
            DriverException.class,
            () -> Array2D.zeros(gpu, 3, rows),
            "needs " + 512L * rows + " bytes",
            "Storage.DENSE it would need " + 12L * rows);
      }
    }
  }
}
