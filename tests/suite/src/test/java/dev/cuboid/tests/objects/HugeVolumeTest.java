package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.RawFile;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.GpuOnly;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Byte counts that do not fit an int. The emulator would need 10 GiB of memory for them. */
@GpuOnly
@CuboidTest
class HugeVolumeTest {
  @ParameterizedTest
  @EnumSource(names = {"PITCHED", "DENSE", "CUDA_ARRAY", "PINNED_HOST"})
  void aVolumeOverFourGibibytesIsRightAtItsEnd(Storage storage, Device gpu) {
    var builder = Volume3D.builder(gpu, 1700, 1600, 1600).withElementType(ElementType.UINT8);
    try (Volume3D volume = builder.build()) {
      volume.fill(3);
      volume.set(1699, 1599, 1599, 200);
      try (Volume3D copy = volume.copy(storage)) {
        assertArrayEquals(
            new byte[] {3, (byte) 200}, copy.region(1698, 1599, 1599, 2, 1, 1).toByteArray());
        assertRefused(IllegalStateException.class, copy::toByteArray, "4352000000 values");
      }
    }
    if (storage != Storage.PINNED_HOST) {
      try (Volume3D filled = builder.withStorage(storage).build()) {
        filled.fill(9);
        assertEquals(9, filled.get(1699, 1599, 1599));
      }
    }
  }

  @Test
  void theEndOfARowOverTwoGibibytesGoesIntoACudaArray(Device gpu) {
    try (Array2D row = Array2D.builder(gpu, 600_000_000, 1).withStorage(Storage.DENSE).build()) {
      Array2D end = row.region(row.width() - 3, 0, 3, 1);
      end.upload(new float[] {1, 2, 3});
      try (Array2D array = end.copy(Storage.CUDA_ARRAY)) {
        assertArrayEquals(new float[] {1, 2, 3}, array.toFloatArray());
      }
    }
  }

  @Test
  void anArrayAndAFileOverTwoGibibytesComeBackEqual(Device gpu, @TempDir Path folder)
      throws IOException {
    Extent extent = new Extent(821, 823, 827);
    int[] values = new int[(int) extent.elements()];
    Arrays.parallelSetAll(values, i -> i);
    RawFile file = RawFile.of(folder.resolve("huge.raw"), extent, ElementType.INT32);
    try (Volume3D volume =
        Volume3D.builder(gpu, extent).withElementType(ElementType.INT32).build()) {
      volume.upload(values);
      assertEquals(values.length - 1, volume.get(820, 822, 826));
      file.write(volume);
    }
    Arrays.fill(values, -1);
    try (Volume3D volume = file.read(gpu)) {
      volume.download(values);
    }
    assertTrue(IntStream.range(0, values.length).parallel().allMatch(i -> values[i] == i));
  }
}
