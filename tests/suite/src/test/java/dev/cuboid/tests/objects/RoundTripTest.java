package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Floats.poison;
import static dev.cuboid.tests.support.Floats.ramp;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.GridBuilder;
import dev.cuboid.HostVolume;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@CuboidTest
class RoundTripTest {
  @ParameterizedTest
  @EnumSource
  void aRampComesBackEqual(Storage storage, Device gpu) {
    float[] ramp = ramp(11 * 13 * 17);
    float[] back = poison(ramp.length);
    try (Volume3D volume = Volume3D.builder(gpu, 11, 13, 17).withStorage(storage).build()) {
      assertArrayEquals(new float[ramp.length], volume.toFloatArray());
      volume.upload(ramp);
      volume.download(back);
    }
    assertArrayEquals(ramp, back);
  }

  /** Each shape is cut into chunks in another way: by slices, by rows, or within a row. */
  @ParameterizedTest
  @CsvSource({
    "PITCHED, 301, 203, 151",
    "DENSE, 301, 203, 151",
    "CUDA_ARRAY, 301, 203, 151",
    "LAYERED_CUDA_ARRAY, 301, 203, 51",
    "PINNED_HOST, 301, 203, 51",
    "PITCHED, 1501, 1003, 3",
    "CUDA_ARRAY, 1501, 1003, 3",
    "PITCHED, 2000003, 2, 2",
    "PITCHED, 1, 70001, 2",
    "DENSE, 1, 1, 3000001",
    "CUDA_ARRAY, 16001, 3, 1"
  })
  void largeVolumesComeBackEqual(Storage storage, int width, int height, int depth, Device gpu) {
    float[] ramp = ramp(width * height * depth);
    float[] back = poison(ramp.length);
    try (Volume3D volume =
        Volume3D.builder(gpu, width, height, depth).withStorage(storage).build()) {
      assertArrayEquals(new float[ramp.length], volume.toFloatArray());
      volume.upload(ramp);
      assertEquals(ramp.length - 1, volume.get(width - 1, height - 1, depth - 1));
      assertEquals(width * height * (depth - 1), volume.get(0, 0, depth - 1));
      volume.download(back);
    }
    assertArrayEquals(ramp, back);
  }

  @ParameterizedTest
  @EnumSource
  void xVariesFastest(Storage storage, Device gpu) {
    float[] data = new float[10 * 20 * 30];
    Arrays.fill(data, 2);
    data[7 + 10 * (5 + 20 * 3)] = 1;
    try (Volume3D volume = Volume3D.of(gpu, data, 10, 20, 30);
        Volume3D copy = volume.copy(storage)) {
      assertEquals(1, copy.get(7, 5, 3));
      assertEquals(1, copy.slice(3).get(7, 5));
      assertEquals(1, copy.region(2, 1, 1, 8, 8, 8).slice(2).region(5, 3, 1, 2).get(0, 1));
      assertEquals(2, copy.get(3, 5, 7));
    }
  }

  @Test
  void everyJavaTypeHasItsArrays(Device gpu) {
    GridBuilder<Array2D> image = Array2D.builder(gpu, 2, 1).withChannels(2);
    try (Array2D bytes = image.withElementType(ElementType.UINT8).build();
        Array2D shorts =
            image.withElementType(ElementType.INT16).withStorage(Storage.CUDA_ARRAY).build();
        Array2D ints =
            image.withElementType(ElementType.UINT32).withStorage(Storage.DENSE).build();
        Array2D doubles = image.withElementType(ElementType.FLOAT64).build()) {
      bytes.upload(new byte[] {1, 2, 3, -1});
      shorts.upload(new short[] {9, 1, 2, 3, -1}, 1);
      ints.upload(new int[] {1, 2, 3, -1});
      doubles.upload(new double[] {1, 2, 3, Math.PI});

      assertArrayEquals(new byte[] {1, 2, 3, -1}, bytes.toByteArray());
      assertArrayEquals(new short[] {1, 2, 3, -1}, shorts.toShortArray());
      assertArrayEquals(new int[] {1, 2, 3, -1}, ints.toIntArray());
      assertArrayEquals(new double[] {1, 2, 3, Math.PI}, doubles.toDoubleArray());
      assertEquals(255, bytes.getChannel(1, 0, 1));
      assertEquals(-1, shorts.getChannel(1, 0, 1));
      assertEquals(4294967295.0, ints.getChannel(1, 0, 1));
      assertEquals(3, doubles.getChannel(1, 0, 0));
    }
  }

  @Test
  void anOffsetLeavesTheRestOfTheArrayAlone(Device gpu) {
    try (Array2D image = Array2D.zeros(gpu, 2, 2)) {
      image.upload(ramp(9), 3);
      float[] back = poison(7);
      image.download(back, 1);
      assertArrayEquals(new float[] {-1, 3, 4, 5, 6, -1, -1}, back);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBoxLandsInsideALargerHostVolume(Storage storage, Device gpu) {
    float[] host = poison(9 * 8 * 7);
    float[] expected = poison(host.length);
    for (int i = 0; i < 2 * 3 * 2; i++) {
      int x = i % 2;
      int y = i / 2 % 3;
      int z = i / 6;
      expected[6 + x + 9 * (4 + y + 8 * (3 + z))] = 1 + x + 4 * (1 + y + 5 * (1 + z));
    }
    try (Volume3D volume = Volume3D.builder(gpu, 4, 5, 6).withStorage(storage).build()) {
      volume.upload(ramp(4 * 5 * 6));
      volume
          .region(1, 1, 1, 2, 3, 2)
          .download(HostVolume.of(host, 9, 8, 7).region(6, 4, 3, 2, 3, 2));
    }
    assertArrayEquals(expected, host);
  }

  @Test
  void likeRepeatsTheLayoutAndNotTheValues(Device gpu) {
    var builder =
        Volume3D.builder(gpu, 3, 4, 5).withElementType(ElementType.UINT16).withChannels(4);
    try (Volume3D original = builder.withStorage(Storage.LAYERED_CUDA_ARRAY).build()) {
      original.fill(7);
      try (Volume3D like = Volume3D.like(original);
          Array2D slice = Array2D.like(original.slice(1))) {
        assertEquals(original.toString(), like.toString());
        assertArrayEquals(new short[3 * 4 * 5 * 4], like.toShortArray());
        assertEquals("Array2D 3 x 4 of 4-channel UINT16 (CUDA_ARRAY)", slice.toString());
      }
    }
  }
}
