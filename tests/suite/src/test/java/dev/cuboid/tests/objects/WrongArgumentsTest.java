package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.HostVolume;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

@CuboidTest
class WrongArgumentsTest {
  private static final Class<IndexOutOfBoundsException> OUTSIDE = IndexOutOfBoundsException.class;

  @Test
  void arraysOfTheWrongLengthOrTypeAreRefused(Device gpu) {
    assertRefused(
        () -> Array2D.of(gpu, new float[5], 3, 2), "float[5] does not fit 3 x 2 (6 elements)");
    assertRefused(() -> HostVolume.of(new float[25], 2, 3, 4), "float[25]", "24 elements");
    try (Array2D image = Array2D.of(gpu, ramp(6), 3, 2)) {
      assertRefused(() -> image.download(new float[7]), "float[7]", "6 elements");
      assertRefused(() -> image.upload(new int[6]), "int[6]", "FLOAT32");
      assertRefused(() -> image.upload(new byte[24]), "byte[24]", "FLOAT32");
      assertRefused(image::toShortArray, "short[]", "FLOAT32");
      assertRefused(() -> image.upload(HostVolume.of(new float[6], 2, 3, 1)), "2 x 3", "3 x 2");
      assertRefused(() -> image.upload(HostVolume.of(new float[12], 3, 2, 1)), "float[12]");
      assertRefused(OUTSIDE, () -> image.upload(new float[8], 3), "float[8] from offset 3");
      assertRefused(OUTSIDE, () -> image.upload(new float[8], -1), "offset -1");
      assertArrayEquals(ramp(6), image.toFloatArray());
    }
  }

  @Test
  void aHostVolumeMustHaveChannelsThatAGridCanHave() {
    assertRefused(() -> HostVolume.of(new short[40], 2, 2, 2), "short[40]", "1 to 4 channels");
    assertRefused(() -> HostVolume.of(new byte[64], 2, 2, 2), "byte[64]");
    assertRefused(() -> HostVolume.of(ByteBuffer.allocate(80), 2, 2, 2), "80 remaining");
    assertRefused(() -> HostVolume.ofRows(new byte[2][10], 2), "byte[10]", "1 to 4 channels");
    assertRefused(() -> HostVolume.ofSlices(new byte[2][20], 2, 2), "byte[20]");
    Extent cube = new Extent(2, 2, 2);
    assertEquals(cube, HostVolume.of(new short[32], 2, 2, 2).extent());
    assertEquals(cube, HostVolume.of(ByteBuffer.allocate(256), 2, 2, 2).extent());
  }

  @Test
  void anImageTakesOnlyAnExtentOfOneSlice(Device gpu) {
    assertRefused(() -> Array2D.builder(gpu, new Extent(3, 2, 5)), "depth 1", "3 x 2 x 5");
    try (Array2D image = Array2D.builder(gpu, new Extent(3, 2)).build()) {
      assertArrayEquals(new float[6], image.toFloatArray());
    }
  }

  @Test
  void positionsOutsideAreRefused(Device gpu) {
    try (Volume3D volume = Volume3D.builder(gpu, 4, 5, 6).withChannels(2).build()) {
      assertRefused(OUTSIDE, () -> volume.region(1, 0, 0, 4, 5, 6), "4 x 5 x 6 at (1, 0, 0)");
      assertRefused(OUTSIDE, () -> volume.region(Integer.MAX_VALUE, 0, 0, 2, 1, 1), "2147483647");
      assertRefused(
          OUTSIDE, () -> volume.region(1, 1, 1, 2, 2, 2).getChannel(2, 0, 0, 0), "2 x 2 x 2");
      assertRefused(OUTSIDE, () -> volume.slice(6), "(0, 0, 6)");
      assertRefused(OUTSIDE, () -> volume.set(0, -1, 0, 1), "(0, -1, 0)");
      assertRefused(OUTSIDE, () -> volume.getChannel(0, 0, 0, 2), "no channel 2", "2-channel");
      assertRefused(() -> volume.get(0, 0, 0), "2 channels", "getChannel");
      assertRefused(() -> volume.fill(new double[0]), "0 values");
      assertRefused(() -> volume.fill(1, 2, 3), "3 values", "2-channel");
      assertRefused(() -> volume.region(0, 0, 0, 0, 1, 1), "0 x 1");
      assertRefused(() -> volume.copyTo(volume.slice(0)), "4 x 5 x 6", "4 x 5 of");
    }
  }

  @Test
  void sizesPastALimitAreRefusedAtOnce(Device gpu) {
    int most = Integer.MAX_VALUE;
    var array = Volume3D.builder(gpu, 2, 2, 20_000).withStorage(Storage.CUDA_ARRAY);
    assertRefused(array::build, "2 x 2 x 20000", "16384");
    assertRefused(() -> Volume3D.zeros(gpu, most, most, most), "limit");
    assertRefused(() -> Array2D.zeros(gpu, most, 2), "rows of 8589934588 bytes");
    assertRefused(
        () -> Volume3D.zeros(gpu, 10_000, 10_000, 10_000), "4000000000000", "" + gpu.totalMemory());
  }

  @Test
  void impossibleLayoutsAreRefused(Device gpu) {
    var image = Array2D.builder(gpu, 2, 2);
    assertRefused(() -> image.withChannels(5), "not 5");
    assertRefused(image.withChannels(3).withStorage(Storage.CUDA_ARRAY)::build, "not 3", "PITCHED");
    assertRefused(
        image.withElementType(ElementType.UINT64).withStorage(Storage.CUDA_ARRAY)::build, "UINT64");
    assertRefused(
        image.withElementType(ElementType.FLOAT64).withStorage(Storage.CUDA_ARRAY)::build,
        "FLOAT64");
    assertRefused(image.withStorage(Storage.LAYERED_CUDA_ARRAY)::build, "no layers");
    assertRefused(() -> Device.open(Device.count()), "no device " + Device.count());
  }
}
