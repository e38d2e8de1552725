package dev.cuboid.bricks;

import dev.cuboid.DeviceBuffer;
import dev.cuboid.Grid;
import dev.cuboid.Storage;

/** A volume in pinned or device memory, whose bricks move with no work for the CPU. */
final class GridStore extends SizedStore {
  private final Grid grid;

  GridStore(Grid grid) {
    super(grid.extent(), grid.elementType(), grid.channels());
    if (grid.storage() == Storage.CUDA_ARRAY || grid.storage() == Storage.LAYERED_CUDA_ARRAY) {
      throw new IllegalArgumentException(
          grid + " cannot be a store of bricks; use PINNED_HOST, PITCHED or DENSE storage");
    }
    if (grid instanceof DeviceBuffer) {
      throw new IllegalArgumentException(grid + " is neither an image nor a volume");
    }
    this.grid = grid;
  }

  @Override
  public void read(Grid target, long x, long y, long z) {
    box(x, y, z, target).copyTo(target);
  }

  @Override
  public Writer newWriter() {
    return (source, x, y, z) -> source.copyTo(box(x, y, z, source));
  }

  private Grid box(long x, long y, long z, Grid brick) {
    Grid box = Grids.region(grid, coordinate(x), coordinate(y), coordinate(z), brick.extent());
    return Grids.onStreamOf(brick, box);
  }

  @Override
  public boolean overwrites(BrickStore input) {
    if (!(input instanceof GridStore other)
        || end() <= other.grid.address()
        || other.end() <= grid.address()) {
      return false;
    }
    if (grid.address() != other.grid.address()
        || end() != other.end()
        || rowBytes() != other.rowBytes()) {
      throw partlyShared();
    }
    return true;
  }

  private long rowBytes() {
    return width() * channels() * elementType().bytes();
  }

  /** The address after the last element. */
  private long end() {
    long lastSlice = (depth() - 1) * grid.slicePitch();
    return grid.address() + lastSlice + (height() - 1) * grid.pitch() + rowBytes();
  }

  @Override
  public String toString() {
    return grid.toString();
  }
}
