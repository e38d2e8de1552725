package dev.cuboid.tests.bricks;

import static dev.cuboid.tests.support.Boundaries.bounce;

import dev.cuboid.Boundary;
import dev.cuboid.Extent;
import dev.cuboid.bricks.Brick;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.tests.support.Floats;

/** Work on bricks that needs no kernel, and what it should give, computed without the library. */
final class Shifts {
  private Shifts() {}

  /** Element i is i + 1, so that none is zero. */
  static float[] ramp(Extent extent) {
    return Floats.rampFrom(1, (int) extent.elements());
  }

  static float[] poison(Extent extent) {
    return Floats.filled((int) extent.elements(), Float.NaN);
  }

  static BrickStore store(float[] values, Extent extent) {
    return BrickStore.of(values, extent.width(), extent.height(), extent.depth());
  }

  /** Sets the output from the box at a position in the first input with its halo. */
  static void copyFrom(Brick<?> brick, int x, int y, int z) {
    brick.inputWithHalo().region(x, y, z, brick.extent()).copyTo(brick.output());
  }

  /** The box of a size at any position in a volume that a boundary rule extends without end. */
  static float[] box(
      float[] volume, Extent whole, Boundary boundary, long x, long y, long z, Extent size) {
    float[] box = new float[(int) size.elements()];
    for (int i = 0; i < box.length; i++) {
      int sourceX = bounce(x + i % size.width(), whole.width(), boundary);
      int sourceY = bounce(y + i / size.width() % size.height(), whole.height(), boundary);
      int sourceZ = bounce(z + i / size.width() / size.height(), whole.depth(), boundary);
      box[i] =
          sourceX < 0 || sourceY < 0 || sourceZ < 0
              ? (float) boundary.value()
              : volume[sourceX + whole.width() * (sourceY + whole.height() * sourceZ)];
    }
    return box;
  }
}
