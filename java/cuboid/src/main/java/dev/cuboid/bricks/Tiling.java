package dev.cuboid.bricks;

import static dev.cuboid.bricks.Axes.X;
import static dev.cuboid.bricks.Axes.Y;
import static dev.cuboid.bricks.Axes.Z;

import dev.cuboid.Extent;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A volume cut into bricks, numbered with x varying fastest. The last along an axis is ragged. */
final class Tiling {
  private final long[] volume;
  private final int[] sides = new int[Axes.COUNT];
  private final long[] counts = new long[Axes.COUNT];
  private final Extent brick;

  /** A brick that is larger than the volume is cut down to it. */
  Tiling(long[] volume, Extent wanted) {
    this.volume = volume.clone();
    for (int axis = 0; axis < Axes.COUNT; axis++) {
      sides[axis] = (int) Math.min(Axes.sides(wanted)[axis], volume[axis]);
      counts[axis] = Axes.divideRoundingUp(volume[axis], sides[axis]);
    }
    brick = Axes.extent(sides);
  }

  /** The same volume in bricks of another size. */
  Tiling resized(Extent wanted) {
    return new Tiling(volume, wanted);
  }

  Extent brick() {
    return brick;
  }

  long volumeSide(int axis) {
    return volume[axis];
  }

  int side(int axis) {
    return sides[axis];
  }

  long count(int axis) {
    return counts[axis];
  }

  long count() {
    return counts[X] * counts[Y] * counts[Z];
  }

  /** What a step along an axis adds to a brick's number. */
  long stride(int axis) {
    return axis == X ? 1 : stride(axis - 1) * counts[axis - 1];
  }

  Place place(long index) {
    long[] origin = new long[Axes.COUNT];
    int[] size = new int[Axes.COUNT];
    for (int axis = 0; axis < Axes.COUNT; axis++) {
      origin[axis] = index / stride(axis) % counts[axis] * sides[axis];
      size[axis] = (int) Math.min(sides[axis], volume[axis] - origin[axis]);
    }
    return new Place(index, origin[X], origin[Y], origin[Z], Axes.extent(size));
  }

  /** The sizes that bricks have, at most eight. */
  Set<Extent> extents() {
    Set<Extent> extents = new LinkedHashSet<>(Set.of(brick));
    int[] last = Axes.sides(place(count() - 1).extent());
    for (int axis = 0; axis < Axes.COUNT; axis++) {
      for (Extent extent : List.copyOf(extents)) {
        extents.add(Axes.withSide(extent, axis, last[axis]));
      }
    }
    return extents;
  }
}
