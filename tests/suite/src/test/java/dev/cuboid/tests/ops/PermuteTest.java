package dev.cuboid.tests.ops;

import static dev.cuboid.ElementType.FLOAT32;
import static dev.cuboid.ElementType.FLOAT64;
import static dev.cuboid.ElementType.INT16;
import static dev.cuboid.ElementType.INT8;
import static dev.cuboid.ops.Axis.X;
import static dev.cuboid.ops.Axis.Y;
import static dev.cuboid.ops.Axis.Z;
import static dev.cuboid.tests.support.Refusals.assertRefused;

import dev.cuboid.Array2D;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Axis;
import dev.cuboid.ops.Ops;
import java.util.List;
import org.junit.jupiter.api.Test;

class PermuteTest extends OperationFixture {
  private static final List<Axis> AXES = List.of(X, Y, Z);
  private static final Axis[][] ORDERS = {
    {X, Y, Z}, {X, Z, Y}, {Y, X, Z}, {Y, Z, X}, {Z, X, Y}, {Z, Y, X}
  };

  @Test
  void everyOrderCrossesTiles() {
    check(new Extent(35, 37, 33), 1, FLOAT32);
  }

  @Test
  void everyElementSizeMovesWhole() {
    for (ElementType type : List.of(INT8, INT16, FLOAT64)) {
      for (int channels : new int[] {1, 2, 3, 4}) {
        check(new Extent(7, 5, 3), channels, type);
      }
    }
  }

  @Test
  void twoAxesTransposeAnImage() {
    try (Array2D columns = Array2D.of(gpu, new float[][] {{1, 2}, {3, 4}, {5, 6}}, 2, 3);
        Array2D rows = Array2D.zeros(gpu, 3, 2)) {
      Ops.permute(columns, rows, Y, X);
      Values.of(rows.extent(), 1, (x, y, z, c) -> 1 + 2 * x + y).assertIn(rows, 0, "transposed");
    }
  }

  @Test
  void badOrdersAndOutputsAreRefused() {
    Volume3D in = poisoned(new Extent(5, 4, 3));
    assertRefused(() -> Ops.permute(in, in, X, X, Y), "[X, X, Y]");
    assertRefused(() -> Ops.permute(in, in, Z, X), "[Z, X]");
    assertRefused(() -> Ops.permute(in, in, Z, Y, X), "is 3 x 4 x 5");
    assertRefused(() -> Ops.permute(in, poisoned(in.extent(), 1, INT8), X, Y), "convert");
  }

  private void check(Extent extent, int channels, ElementType type) {
    Values values = Values.random(extent, channels, type);
    Volume3D in = holding(values, type);
    int[] sides = {extent.width(), extent.height(), extent.depth()};
    for (Axis[] order : ORDERS) {
      int[] from = {AXES.indexOf(order[0]), AXES.indexOf(order[1]), AXES.indexOf(order[2])};
      Extent permuted = new Extent(sides[from[0]], sides[from[1]], sides[from[2]]);
      Volume3D out = poisoned(permuted, channels, type);
      Ops.permute(in, out, order);
      Values.AtPosition expected =
          (x, y, z, c) -> {
            int[] p = new int[3];
            p[from[0]] = x;
            p[from[1]] = y;
            p[from[2]] = z;
            return values.get(p[0], p[1], p[2], c);
          };
      Values.of(permuted, channels, expected).assertIn(out, 0, List.of(order));
    }
  }
}
