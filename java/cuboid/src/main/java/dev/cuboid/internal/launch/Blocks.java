package dev.cuboid.internal.launch;

import dev.cuboid.Extent;

/** Chooses and checks the shape of a launch. The limits are those of every device since 2012. */
public final class Blocks {
  private static final int MOST_BLOCKS_YZ = 65_535;
  private static final int DEEPEST_BLOCK = 64;
  private static final int USUAL_THREADS = 256;
  private static final int WARP = 32;

  private Blocks() {}

  /** A block whose warps lie along rows, made taller or deeper where the grid's limits need it. */
  public static Extent choose(Extent threads, int mostThreads) {
    int y = powerOfTwoFor(divideUp(threads.height(), MOST_BLOCKS_YZ));
    int z = powerOfTwoFor(divideUp(threads.depth(), MOST_BLOCKS_YZ));
    int most = Integer.highestOneBit(mostThreads);
    if (z > DEEPEST_BLOCK || (long) y * z > most) {
      throw new IllegalArgumentException(
          ("%s threads are too many for one launch: it has at most %d blocks along y and z, and a"
                  + " block at most %d threads, %d of them along z; launch on regions")
              .formatted(threads, MOST_BLOCKS_YZ, most, DEEPEST_BLOCK));
    }
    int total = Math.max(Math.min(USUAL_THREADS, most), y * z);
    int x = Math.min(powerOfTwoFor(threads.width()), Math.min(WARP, total / (y * z)));
    y = Math.min(powerOfTwoFor(threads.height()), total / (x * z));
    x = Math.min(powerOfTwoFor(threads.width()), total / (y * z));
    z = Math.min(Math.min(powerOfTwoFor(threads.depth()), DEEPEST_BLOCK), total / (x * y));
    return new Extent(x, y, z);
  }

  /** The fewest blocks that hold the threads. */
  public static Extent covering(Extent threads, Extent block) {
    return new Extent(
        divideUp(threads.width(), block.width()),
        divideUp(threads.height(), block.height()),
        divideUp(threads.depth(), block.depth()));
  }

  /** Throws if no kernel could be launched in this shape. */
  public static void check(Extent grid, Extent block) {
    if (grid.height() > MOST_BLOCKS_YZ || grid.depth() > MOST_BLOCKS_YZ) {
      throw new IllegalArgumentException(
          "a grid of %s blocks is over the limit of %d along y and z"
              .formatted(grid, MOST_BLOCKS_YZ));
    }
    if (block.depth() > DEEPEST_BLOCK) {
      throw new IllegalArgumentException(
          "a block of %s threads is over the limit of %d along z".formatted(block, DEEPEST_BLOCK));
    }
  }

  private static int divideUp(int count, int step) {
    return (count - 1) / step + 1;
  }

  /** The least power of two that holds the count, up to more than any block does. */
  private static int powerOfTwoFor(int count) {
    return count == 1 ? 1 : Integer.highestOneBit(Math.min(count - 1, 1 << 16)) << 1;
  }
}
