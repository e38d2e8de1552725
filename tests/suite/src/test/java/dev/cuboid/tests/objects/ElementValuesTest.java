package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.ElementType;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@CuboidTest
class ElementValuesTest {
  @ParameterizedTest
  @CsvSource({
    "UINT8, 0, 255",
    "INT8, -128, 127",
    "UINT16, 0, 65535",
    "INT16, -32768, 32767",
    "UINT32, 0, 4294967295",
    "INT32, -2147483648, 2147483647"
  })
  void integersKeepTheirRangeAndRefuseTheRest(
      ElementType type, double least, double most, Device gpu) {
    try (Array2D image = Array2D.builder(gpu, 3, 2).withElementType(type).withChannels(2).build()) {
      image.fill(1);
      image.set(2, 1, least, most);
      for (double value : new double[] {least - 1, most + 1, 0.5, Double.NaN}) {
        assertRefused(() -> image.fill(value), type.name(), "" + value);
      }
      assertEquals(least, image.getChannel(2, 1, 0));
      assertEquals(most, image.getChannel(2, 1, 1));
      assertEquals(1, image.getChannel(1, 1, 1));
    }
  }

  /** The bits are worked out from IEEE 754's definition of binary16. */
  @ParameterizedTest
  @CsvSource({
    "1, 3c00, 1",
    "-2, c000, -2",
    "-0.0, 8000, -0.0",
    "0.333333333, 3555, 0.333251953125",
    "65504, 7bff, 65504",
    "65519.9, 7bff, 65504",
    "65520, 7c00, Infinity",
    "-1e300, fc00, -Infinity",
    "Infinity, 7c00, Infinity",
    "NaN, 7e00, NaN",
    "2049, 6800, 2048",
    "2051, 6802, 2052",
    "2047.9, 6800, 2048",
    "6.103515625e-5, 0400, 6.103515625e-5",
    "5.9604644775390625e-8, 0001, 5.9604644775390625e-8",
    "2.98023223876953125e-8, 0000, 0"
  })
  void halvesRoundToNearestEven(double value, String bits, double stored, Device gpu) {
    try (Array2D image = Array2D.builder(gpu, 1, 1).withElementType(ElementType.FLOAT16).build()) {
      image.set(0, 0, value);
      assertEquals((short) Integer.parseInt(bits, 16), image.toShortArray()[0]);
      assertEquals(stored, image.get(0, 0));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWidePatternFillsALargeRegionAndNothingElse(Storage storage, Device gpu) {
    try (Volume3D volume =
        Volume3D.builder(gpu, 2101, 7, 5).withChannels(4).withStorage(storage).build()) {
      volume.region(1, 1, 1, 2099, 5, 3).fill(1, 2, 3, 4);
      float[] expected = new float[2101 * 7 * 5 * 4];
      for (int i = 0; i < expected.length; i++) {
        int x = i / 4 % 2101;
        int y = i / 4 / 2101 % 7;
        int z = i / 4 / 2101 / 7;
        expected[i] = x % 2100 != 0 && y % 6 != 0 && z % 4 != 0 ? 1 + i % 4 : 0;
      }
      assertArrayEquals(expected, volume.toFloatArray());
    }
  }

  @Test
  void aBufferHasTheElementAccessOfTheOtherGrids(Device gpu) {
    try (DeviceBuffer pairs = DeviceBuffer.builder(gpu, 3).withChannels(2).build();
        DeviceBuffer like = DeviceBuffer.like(pairs)) {
      pairs.set(1, 5, 6);
      pairs.set(2, new double[] {7, 8});
      pairs.copyTo(like);
      assertEquals(6, like.getChannel(1, 1));
      assertArrayEquals(new float[] {0, 0, 5, 6, 7, 8}, like.toFloatArray());
    }
  }
}
