package dev.cuboid.tests.bricks;

import dev.cuboid.Array2D;
import dev.cuboid.Boundary;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.Brick;
import dev.cuboid.bricks.BrickStore;
import java.util.Arrays;

/** Work on bricks that needs no kernel, and what it should give, computed without the library. */
final class Shifts {
  private Shifts() {}

  /** Element i is i + 1, so that none is zero. */
  static float[] ramp(Extent extent) {
    float[] values = new float[(int) extent.elements()];
    for (int i = 0; i < values.length; i++) {
      values[i] = i + 1f;
    }
    return values;
  }

  static float[] poison(Extent extent) {
    float[] values = new float[(int) extent.elements()];
    Arrays.fill(values, Float.NaN);
    return values;
  }

  static BrickStore store(float[] values, Extent extent) {
    return BrickStore.of(values, extent.width(), extent.height(), extent.depth());
  }

  /** Sets the output from the box at a position in the first input with its halo. */
  static void copyFrom(Brick<?> brick, int x, int y, int z) {
    Extent size = brick.extent();
    Grid input = brick.inputWithHalo();
    Grid box =
        input instanceof Volume3D volume
            ? volume.region(x, y, z, size.width(), size.height(), size.depth())
            : ((Array2D) input).region(x, y, size.width(), size.height());
    box.copyTo(brick.output());
  }

  /** The box of a size at any position in a volume that a boundary rule extends without end. */
  static float[] box(
      float[] volume, Extent whole, Boundary boundary, long x, long y, long z, Extent size) {
    float[] box = new float[(int) size.elements()];
    for (int i = 0; i < box.length; i++) {
      int sourceX = fold(x + i % size.width(), whole.width(), boundary);
      int sourceY = fold(y + i / size.width() % size.height(), whole.height(), boundary);
      int sourceZ = fold(z + i / size.width() / size.height(), whole.depth(), boundary);
      box[i] =
          sourceX < 0 || sourceY < 0 || sourceZ < 0
              ? (float) boundary.value()
              : volume[sourceX + whole.width() * (sourceY + whole.height() * sourceZ)];
    }
    return box;
  }

  /** Steps back inside one edge at a time. -1 stands for the constant. */
  private static int fold(long position, int size, Boundary boundary) {
    long at = position;
    while (at < 0 || at >= size) {
      switch (boundary.toString()) {
        case "nearest" -> at = at < 0 ? 0 : size - 1;
        case "reflect" -> at = at < 0 ? -at - 1 : 2L * size - 1 - at;
        case "mirror" -> at = size == 1 ? 0 : at < 0 ? -at : 2L * size - 2 - at;
        case "wrap" -> at += at < 0 ? size : -size;
        default -> {
          return -1;
        }
      }
    }
    return (int) at;
  }
}
