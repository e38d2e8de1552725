package dev.cuboid.ops;

import dev.cuboid.Boundary;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.LaunchConfig;
import java.util.List;

/** The conventions of elements.cuh and boundary.cuh, for launching the kernels that use them. */
final class Launches {
  static final int WARP = 32;

  /** The most blocks along y and along z. Kernels loop over what lies beyond. */
  static final int MAX_BLOCKS = 65_535;

  /** In the order of the kernels' enum, in which the constant comes last. */
  private static final List<Boundary> RULES =
      List.of(Boundary.NEAREST, Boundary.REFLECT, Boundary.MIRROR, Boundary.WRAP);

  private Launches() {}

  @SuppressWarnings("EnumOrdinal") // The kernels' enum has the same order.
  static int typeOf(Grid grid) {
    return grid.elementType().ordinal();
  }

  static int ruleOf(Boundary boundary) {
    return boundary.isConstant() ? RULES.size() : RULES.indexOf(boundary);
  }

  /** The kernels ignore it under the other rules. */
  static double constantOf(Boundary boundary) {
    return boundary.isConstant() ? boundary.value() : 0;
  }

  static int ceilDiv(long dividend, long divisor) {
    return Math.toIntExact((dividend + divisor - 1) / divisor);
  }

  /** The extent with every channel counted along x. */
  static Extent valuesOf(Grid grid) {
    return new Extent(grid.width() * grid.channels(), grid.height(), grid.depth());
  }

  /** The number of square tiles that cover a rectangle. */
  static int tiles(int width, int height, int side) {
    return Math.multiplyExact(ceilDiv(width, side), ceilDiv(height, side));
  }

  /**
   * For a kernel that uses for_each_row, and whose threads each take {@code run} values along x.
   */
  static LaunchConfig overRows(Extent work, Extent block, int run) {
    return LaunchConfig.of(
        new Extent(
            ceilDiv(work.width(), (long) block.width() * run),
            Math.min(ceilDiv(work.height(), block.height()), MAX_BLOCKS),
            Math.min(ceilDiv(work.depth(), block.depth()), MAX_BLOCKS)),
        block);
  }
}
