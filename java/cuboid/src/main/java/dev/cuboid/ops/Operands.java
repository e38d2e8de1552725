package dev.cuboid.ops;

import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Storage;
import dev.cuboid.internal.launch.Faces;

/** What the operations ask about their grids, and what they demand of them. */
final class Operands {
  /** Leaves the kernels' 32-bit indices room for halos and for tiles that stick out. */
  static final int MAX_SIDE = 1 << 30;

  private Operands() {}

  static void requireAlike(Grid in, Grid out) {
    requireFit(in, out, in.extent());
  }

  /** Checks that {@code in} can go into {@code out}, and that that has the extent of the result. */
  static void requireFit(Grid in, Grid out, Extent result) {
    if (!out.extent().equals(result)) {
      throw new IllegalArgumentException(
          "the output is %s, but the result for an input of %s is %s"
              .formatted(out.extent(), in.extent(), result));
    }
    if (in.channels() != out.channels()) {
      throw new IllegalArgumentException(
          "the input has %d channels, but the output %d".formatted(in.channels(), out.channels()));
    }
    if (in.device().ordinal() != out.device().ordinal()) {
      throw new IllegalArgumentException(
          "the input is on %s, but the output on %s; use copyTo first"
              .formatted(in.device(), out.device()));
    }
    if (namesStream(in) && namesStream(out) && !in.stream().equals(out.stream())) {
      Faces.requireGrid(in).stream()
          .requireOrderedWith(Faces.requireGrid(out).stream(), "the input and the output");
    }
    requireWithinLimit(in);
    requireWithinLimit(out);
  }

  private static boolean namesStream(Grid grid) {
    return !grid.stream().equals(grid.device().defaultStream());
  }

  static void requireWithinLimit(Grid grid) {
    long row = (long) grid.width() * grid.channels();
    if (Math.max(row, Math.max(grid.height(), grid.depth())) > MAX_SIDE) {
      throw new IllegalArgumentException(
          "%s has a side over the limit of %d values; use regions".formatted(grid, MAX_SIDE));
    }
  }

  static boolean isInDeviceMemory(Grid grid) {
    return grid.storage() == Storage.PITCHED || grid.storage() == Storage.DENSE;
  }

  /** Of grids in device memory. It goes by addresses, since wrapped memory can alias any other. */
  static boolean mayOverlap(Grid first, Grid second) {
    return first.address() < endOf(second) && second.address() < endOf(first);
  }

  /** Whether each element of one has the very bytes of the same element of the other. */
  static boolean coincide(Grid first, Grid second) {
    for (Axis axis : Axis.values()) {
      if (axis.stepIn(first) != axis.stepIn(second)) {
        return false;
      }
    }
    return first.address() == second.address();
  }

  private static long endOf(Grid grid) {
    long end = grid.address() + Axis.X.stepIn(grid);
    for (Axis axis : Axis.values()) {
      end += (axis.sizeOf(grid.extent()) - 1) * axis.stepIn(grid);
    }
    return end;
  }
}
