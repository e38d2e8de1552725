package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.HostVolume;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@CuboidTest
class NestedArraysTest {
  private static float[][] cut(float[] flat, int from, int parts, int length) {
    float[][] cut = new float[parts][];
    Arrays.setAll(cut, i -> Arrays.copyOfRange(flat, from + i * length, from + (i + 1) * length));
    return cut;
  }

  @Test
  void rowsGoUpAndComeDown(Device gpu) {
    float[] flat = ramp(160 * 120);
    float[][] rows = cut(flat, 0, 120, 160);
    try (Array2D image = Array2D.of(gpu, rows, 160, 120)) {
      assertArrayEquals(flat, image.toFloatArray());
      float[][] back = new float[120][160];
      image.download(back);
      assertArrayEquals(rows, back);
    }
  }

  @ParameterizedTest
  @EnumSource
  void slicesOfBothKindsGoUpAndComeDown(Storage storage, Device gpu) {
    float[] flat = ramp(67 * 53 * 41);
    float[][] slices = cut(flat, 0, 41, 67 * 53);
    float[][][] rows = new float[41][][];
    Arrays.setAll(rows, z -> cut(flat, z * 67 * 53, 53, 67));
    try (Volume3D volume = Volume3D.builder(gpu, 67, 53, 41).withStorage(storage).build()) {
      volume.upload(slices);
      float[][][] rowsBack = new float[41][53][67];
      volume.download(rowsBack);
      assertArrayEquals(rows, rowsBack);

      volume.fill(-1);
      volume.upload(rows);
      float[][] slicesBack = new float[41][67 * 53];
      volume.download(slicesBack);
      assertArrayEquals(slices, slicesBack);
    }
  }

  @Test
  void aRegionOfAnImageStackIsCopied(Device gpu) {
    Object[] stack = {new short[] {0, 1, 2, 3, 4, 5}, new short[] {6, 7, 8, 9, 10, 11}};
    try (Volume3D box =
        Volume3D.builder(gpu, 2, 1, 2).withElementType(ElementType.UINT16).build()) {
      box.upload(HostVolume.ofSlices(stack, 3, 2).region(1, 1, 0, 2, 1, 2));
      assertArrayEquals(new short[] {4, 5, 10, 11}, box.toShortArray());
      box.download(HostVolume.ofSlices(stack, 3, 2).region(0, 0, 0, 2, 1, 2));
      assertArrayEquals(new short[] {10, 11, 8, 9, 10, 11}, (short[]) stack[1]);
    }
  }

  @Test
  void aRaggedOrNullRowIsNamedAndNothingChanges(Device gpu) {
    try (Volume3D volume = Volume3D.of(gpu, ramp(4 * 3 * 2), 4, 3, 2)) {
      float[][] rows = new float[3][4];
      rows[2] = new float[5];
      assertRefused(() -> volume.slice(1).download(rows), "row 2", "float[5]", "float[4]");
      assertArrayEquals(new float[4], rows[0]);
      rows[1] = null;
      assertRefused(() -> volume.slice(1).upload(rows), "row 1 is null");

      float[][][] slices = new float[2][3][4];
      slices[1][2] = null;
      assertRefused(() -> volume.upload(slices), "row 2 of slice 1 is null");
      assertRefused(() -> volume.upload(new float[2][11]), "float[11]", "12 values");
      assertRefused(() -> volume.upload(new float[3][12]), "3 slices", "4 x 3 x 2");
      assertRefused(() -> volume.upload(new float[0][]), "slice 0 is missing");
      assertRefused(() -> HostVolume.ofRows(new String[] {"a"}, 1), "not an array");
      assertArrayEquals(ramp(4 * 3 * 2), volume.toFloatArray());
    }
  }

  @Test
  void dataIndexedByXFirstIsRefusedWithAHint(Device gpu) {
    assertRefused(
        () -> Array2D.of(gpu, new float[160][120], 160, 120),
        "float[160][120]",
        "160 x 120",
        "swap");
    assertRefused(
        () -> Volume3D.of(gpu, new float[4][3][2], 4, 3, 2), "float[4][3][2]", "[z][y][x]", "swap");
  }
}
