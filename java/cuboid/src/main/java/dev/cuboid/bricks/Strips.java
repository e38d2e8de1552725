package dev.cuboid.bricks;

import static dev.cuboid.bricks.Axes.X;

import dev.cuboid.Extent;
import dev.cuboid.bricks.Description.Range;
import java.util.List;
import java.util.stream.LongStream;

/**
 * What crosses the bus in one piece: a brick, or several that lie side by side along x. Short rows
 * are slow to gather from memory and slower from a file, so narrow bricks travel together and are
 * cut apart on the device.
 */
final class Strips {
  private final Tiling bricks;
  private final Tiling tiling;
  private final int bricksEach;

  Strips(Tiling bricks, int bricksEach) {
    this.bricks = bricks;
    this.bricksEach = bricksEach;
    tiling = bricks.resized(Axes.withSide(bricks.brick(), X, bricksEach * bricks.side(X)));
  }

  Tiling bricks() {
    return bricks;
  }

  /** The whole cut into strips. */
  Tiling tiling() {
    return tiling;
  }

  boolean areSingleBricks() {
    return bricksEach == 1;
  }

  /** The strips that hold a range of bricks. */
  Range covering(Range range) {
    long first = stripOf(range.first());
    return new Range(first, stripOf(range.end() - 1) - first + 1);
  }

  /** Those bricks of a strip that are in a range. */
  List<Place> bricksOf(long strip, Range range) {
    long rowStart = strip / tiling.count(X) * bricks.count(X);
    long first = rowStart + strip % tiling.count(X) * bricksEach;
    long end = Math.min(first + bricksEach, rowStart + bricks.count(X));
    return LongStream.range(Math.max(first, range.first()), Math.min(end, range.end()))
        .mapToObj(bricks::place)
        .toList();
  }

  /** The box that bricks side by side fill, with the number of the first. */
  static Place join(List<Place> row) {
    Place first = row.get(0);
    int width = row.stream().mapToInt(place -> place.extent().width()).sum();
    Extent extent = Axes.withSide(first.extent(), X, width);
    return new Place(first.index(), first.x(), first.y(), first.z(), extent);
  }

  private long stripOf(long brick) {
    return brick / bricks.count(X) * tiling.count(X) + brick % bricks.count(X) / bricksEach;
  }
}
