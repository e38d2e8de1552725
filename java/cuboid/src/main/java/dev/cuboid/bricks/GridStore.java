package dev.cuboid.bricks;

import dev.cuboid.GpuEvent;
import dev.cuboid.Grid;
import dev.cuboid.Storage;

/**
 * A volume in pinned or device memory, whose bricks move with no work for the CPU.
 *
 * <p>The copies run on the workers' streams, which nothing orders with the grid's own. So a reader
 * or a writer first waits for the grid's stream, once.
 */
final class GridStore extends SizedStore {
  private final Grid grid;

  GridStore(Grid grid) {
    super(grid.extent(), grid.elementType(), grid.channels());
    if (grid.storage() == Storage.CUDA_ARRAY || grid.storage() == Storage.LAYERED_CUDA_ARRAY) {
      throw new IllegalArgumentException(
          grid + " cannot be a store of bricks; use PINNED_HOST, PITCHED or DENSE storage");
    }
    if (grid.dimensions() == 1) {
      throw new IllegalArgumentException(grid + " is neither an image nor a volume");
    }
    this.grid = grid;
  }

  /** A run calls this only through a user's store that does not pass {@link #newReader} on. */
  @Override
  public void read(Grid target, long x, long y, long z) {
    awaitEarlierWork();
    box(x, y, z, target).copyTo(target);
  }

  @Override
  public BrickReader newReader() {
    awaitEarlierWork();
    return (target, x, y, z) -> box(x, y, z, target).copyTo(target);
  }

  @Override
  public Writer newWriter() {
    awaitEarlierWork();
    return (source, x, y, z) -> source.copyTo(box(x, y, z, source));
  }

  /** An event, unlike synchronizing the default stream, reports no other thread's failures. */
  private void awaitEarlierWork() {
    try (GpuEvent end = endOfEarlierWork()) {
      end.synchronize();
    }
  }

  private GpuEvent endOfEarlierWork() {
    try {
      return grid.stream().record();
    } catch (IllegalStateException streamIsClosed) {
      // Its work may still be queued, and the default stream follows that.
      return grid.device().defaultStream().record();
    }
  }

  private Grid box(long x, long y, long z, Grid brick) {
    Grid box = grid.region(coordinate(x), coordinate(y), coordinate(z), brick.extent());
    return Grids.onStreamOf(brick, box);
  }

  @Override
  public boolean overwrites(BrickStore input) {
    if (!(input instanceof GridStore other) || !grid.overlaps(other.grid)) {
      return false;
    }
    if (!hasTheElementsOf(other.grid)) {
      throw partlyShared();
    }
    return true;
  }

  /** Whether each element has the very bytes of the same element of another grid. */
  private boolean hasTheElementsOf(Grid other) {
    return grid.address() == other.address()
        && channels() * elementType().bytes() == other.channels() * other.elementType().bytes()
        && (height() == 1 || grid.pitch() == other.pitch())
        && (depth() == 1 || grid.slicePitch() == other.slicePitch());
  }

  @Override
  public String toString() {
    return grid.toString();
  }
}
