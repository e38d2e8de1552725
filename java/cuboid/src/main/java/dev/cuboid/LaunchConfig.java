package dev.cuboid;

import dev.cuboid.internal.launch.Blocks;

/**
 * The shape of a launch, for kernels that depend on it. Others can take just an {@link Extent}.
 *
 * @param grid the number of blocks along each axis
 * @param block the threads of each block
 * @param sharedBytes each block's dynamic shared memory
 */
public record LaunchConfig(Extent grid, Extent block, int sharedBytes) {

  /**
   * Checks the limits that hold for every kernel.
   *
   * @throws IllegalArgumentException naming the limit
   */
  public LaunchConfig {
    Blocks.check(grid, block);
    if (sharedBytes < 0) {
      throw new IllegalArgumentException("shared memory cannot be " + sharedBytes + " bytes");
    }
  }

  /** Returns a grid of blocks, with no dynamic shared memory. */
  public static LaunchConfig of(Extent grid, Extent block) {
    return new LaunchConfig(grid, block, 0);
  }

  /** Returns the fewest blocks of a given shape that hold the threads. */
  public static LaunchConfig covering(Extent threads, Extent block) {
    return of(Blocks.covering(threads, block), block);
  }

  /** Returns this with dynamic shared memory. It may be as much as the device can give a block. */
  public LaunchConfig withSharedBytes(int bytes) {
    return new LaunchConfig(grid, block, bytes);
  }
}
