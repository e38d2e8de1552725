package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.Floats;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What generic code asks of any grid. */
@CuboidTest
class GridGeometryTest {
  private static final int BYTES = 4096;

  @Test
  void everyKindHasItsDimensionsAndRegionsByExtent(Device gpu) {
    try (Grid line = DeviceBuffer.of(gpu, Floats.ramp(4));
        Grid image = Array2D.of(gpu, Floats.ramp(8), 4, 2);
        Grid volume = Volume3D.of(gpu, Floats.ramp(8), 4, 2, 1)) {
      List<Grid> grids = List.of(line, image, volume);
      assertEquals(List.of(1, 2, 3), grids.stream().map(Grid::dimensions).toList());
      for (Grid grid : grids) {
        Grid part = grid.region(1, 0, 0, new Extent(2, 1));
        assertEquals(grid.getClass(), part.getClass());
        assertArrayEquals(new float[] {1, 2}, part.toFloatArray());
        assertRefused(
            IndexOutOfBoundsException.class,
            () -> grid.region(0, 0, 1, new Extent(1, 1)),
            "not inside");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void regionsOverlapOnlyIfTheyShareAnElement(Storage storage, Device gpu) {
    try (Volume3D whole = Volume3D.builder(gpu, 8, 4, 3).withStorage(storage).build();
        Volume3D another = Volume3D.like(whole)) {
      Volume3D left = whole.region(0, 0, 0, 4, 4, 3);
      assertFalse(left.overlaps(whole.region(4, 0, 0, 4, 4, 3)));
      assertTrue(left.overlaps(whole.region(3, 3, 2, 1, 1, 1)));
      assertTrue(whole.slice(1).overlaps(left));
      assertFalse(whole.slice(1).overlaps(whole.slice(2)));
      assertFalse(whole.overlaps(another));
    }
  }

  @Test
  void wrappedMemoryWithAnyPitchesOverlapsExactlyIfItSharesAByte(Device gpu) {
    Random random = new Random(3);
    int overlapping = 0;
    try (DeviceBuffer memory = DeviceBuffer.zeros(gpu, BYTES, ElementType.UINT8)) {
      for (int round = 0; round < 2000; round++) {
        BitSet firstBytes = new BitSet();
        BitSet secondBytes = new BitSet();
        try (Volume3D first = randomAlias(memory, random, firstBytes);
            Volume3D second = randomAlias(memory, random, secondBytes)) {
          boolean expected = firstBytes.intersects(secondBytes);
          assertEquals(expected, first.overlaps(second), "round " + round);
          assertEquals(expected, second.overlaps(first), "round " + round);
          overlapping += expected ? 1 : 0;
        }
      }
    }
    assertTrue(overlapping > 200 && overlapping < 1800, overlapping + " pairs overlapped");
  }

  private static Volume3D randomAlias(DeviceBuffer memory, Random random, BitSet bytes) {
    Extent extent = new Extent(random.nextInt(1, 6), random.nextInt(1, 5), random.nextInt(1, 4));
    int start = random.nextInt(60);
    int pitch = extent.width() + random.nextInt(12);
    int slicePitch = pitch * (extent.height() + random.nextInt(3));
    for (int z = 0; z < extent.depth(); z++) {
      for (int y = 0; y < extent.height(); y++) {
        int row = start + y * pitch + z * slicePitch;
        bytes.set(row, row + extent.width());
      }
    }
    return Volume3D.builder(memory.device(), extent)
        .withElementType(ElementType.UINT8)
        .wrap(memory.address() + start, pitch, slicePitch);
  }
}
