package dev.cuboid.bricks;

import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Storage;
import dev.cuboid.bricks.Brick.Views;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * One worker's memory for one operand. All is allocated before the first brick, because freeing
 * would wait for the whole device.
 */
final class BrickBuffer {
  private final Halo halo;
  private final Extent fullBrick;
  private final boolean padded;
  private final Map<Extent, Grid> grids = new HashMap<>();

  BrickBuffer(Operand operand, Description description, Tiling tiling, BrickWorker worker) {
    halo = operand.halo();
    fullBrick = tiling.brick();
    padded = description.padded;
    for (Extent extent : allocations(operand, description, tiling)) {
      grids.put(extent, worker.own(operand.allocate(worker.device(), extent)).on(worker.stream()));
    }
  }

  /**
   * A ragged brick can be a region of pitched memory. It cannot be one of dense memory, which would
   * then have gaps, nor of a CUDA array, whose textures cover all of it.
   */
  static Set<Extent> allocations(Operand operand, Description description, Tiling tiling) {
    return operand.storage() == Storage.PITCHED
        ? Set.of(tiling.brick())
        : description.extentsOnDevice(tiling);
  }

  Views viewsFor(Place place) {
    Grid withHalo = Grids.corner(allocationFor(place), halo.around(extentOf(place)));
    boolean isAllInterior = withHalo.extent().equals(place.extent());
    return new Views(
        withHalo,
        isAllInterior
            ? withHalo
            : Grids.region(withHalo, halo.x(), halo.y(), halo.z(), place.extent()));
  }

  boolean hasPadding(Place place) {
    return !extentOf(place).equals(place.extent());
  }

  /** Fills the whole allocation, which takes one call where a region takes several. */
  void fill(Place place, double value) {
    allocationFor(place).fill(value);
  }

  private Extent extentOf(Place place) {
    return padded ? fullBrick : place.extent();
  }

  private Grid allocationFor(Place place) {
    return Objects.requireNonNull(grids.getOrDefault(extentOf(place), grids.get(fullBrick)));
  }
}
