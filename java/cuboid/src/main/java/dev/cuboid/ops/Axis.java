package dev.cuboid.ops;

import dev.cuboid.Extent;
import dev.cuboid.internal.memory.GridView;

/** A direction in a grid. */
public enum Axis {
  /** Along a row. It varies fastest in a flat array. */
  X(0),
  /** From row to row. */
  Y(1),
  /** From slice to slice. */
  Z(2);

  final int index;

  Axis(int index) {
    this.index = index;
  }

  int sizeOf(Extent extent) {
    return switch (this) {
      case X -> extent.width();
      case Y -> extent.height();
      case Z -> extent.depth();
    };
  }

  /** The bytes from one element to the next, in linear memory. */
  long stepIn(GridView grid) {
    return switch (this) {
      case X -> grid.format().bytes();
      case Y -> grid.box().memory().pitch();
      case Z -> grid.box().memory().slicePitch();
    };
  }

  /** The first of the other two axes. */
  Axis firstOther() {
    return this == X ? Y : X;
  }

  /** The second of the other two axes. */
  Axis secondOther() {
    return this == Z ? Y : Z;
  }
}
