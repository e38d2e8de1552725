package dev.cuboid.bricks;

import dev.cuboid.Extent;

/** Sizes as arrays indexed by axis, for the geometry that treats x, y and z alike. */
final class Axes {
  static final int X = 0;
  static final int Y = 1;
  static final int Z = 2;
  static final int COUNT = 3;

  private Axes() {}

  static int[] sides(Extent extent) {
    return new int[] {extent.width(), extent.height(), extent.depth()};
  }

  static long[] sides(BrickStore store) {
    return new long[] {store.width(), store.height(), store.depth()};
  }

  static Extent extent(int[] sides) {
    return new Extent(sides[X], sides[Y], sides[Z]);
  }

  static Extent withSide(Extent extent, int axis, int side) {
    int[] sides = sides(extent);
    sides[axis] = side;
    return extent(sides);
  }

  static String describe(long[] sides) {
    return sides[X] + " x " + sides[Y] + " x " + sides[Z];
  }

  static long divideRoundingUp(long dividend, long divisor) {
    return -Math.floorDiv(-dividend, divisor);
  }
}
