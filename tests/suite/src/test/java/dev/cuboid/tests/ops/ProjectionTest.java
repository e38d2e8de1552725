package dev.cuboid.tests.ops;

import static dev.cuboid.ElementType.FLOAT32;
import static dev.cuboid.ElementType.FLOAT64;
import static dev.cuboid.tests.support.Refusals.assertRefused;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Axis;
import dev.cuboid.ops.Ops;
import dev.cuboid.ops.Projection;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProjectionTest extends OperationFixture {
  /** For doubles, from lines of up to 300 values of at most 100 in size. */
  private static final double TOLERANCE = 1e-10;

  @Test
  void everyAxisAndProjectionMatchesTheReferenceNanIncluded() {
    for (Values values : new Values[] {randomFloats(291, 3, 5), randomFloats(3, 71, 67)}) {
      values.flat[500] = Double.NaN;
      for (Projection projection : Projection.values()) {
        check(values, FLOAT32, projection);
      }
    }
  }

  @Test
  void everyTypeKeepsItsChannelsApart() {
    for (ElementType type : ElementType.values()) {
      check(Values.random(new Extent(9, 5, 3), 4, type), type, Projection.SUM);
    }
  }

  @Test
  void anImageProjectsToALineThatSaturates() {
    Values values = Values.of(new Extent(3, 2), 1, (x, y, z, c) -> 100 * y + x);
    Volume3D line = poisoned(new Extent(2, 1), 1, ElementType.UINT8);
    Ops.project(holding(values).slice(0), line.slice(0), Axis.X, Projection.SUM);
    Values.row(3, 255).assertIn(line, 0, "row sums");
  }

  @Test
  void aWrongOutputIsToldTheRightExtent() {
    Volume3D in = poisoned(new Extent(5, 4, 3));
    assertRefused(() -> Ops.project(in, in.slice(0), Axis.X, Projection.MAX), "is 4 x 3");
  }

  private void check(Values values, ElementType type, Projection projection) {
    Volume3D in = holding(values, type);
    int[] sides = {in.width(), in.height(), in.depth()};
    for (Axis axis : Axis.values()) {
      int dx = axis == Axis.X ? 1 : 0;
      int dy = axis == Axis.Y ? 1 : 0;
      int dz = axis == Axis.Z ? 1 : 0;
      Extent kept = new Extent(dx > 0 ? 1 : sides[0], dy > 0 ? 1 : sides[1], dz > 0 ? 1 : sides[2]);
      Values.AtPosition line =
          (x, y, z, c) ->
              pick(
                  projection,
                  IntStream.range(0, sides[dy + 2 * dz])
                      .mapToDouble(k -> values.get(x + k * dx, y + k * dy, z + k * dz, c))
                      .summaryStatistics());
      Values expected = Values.of(kept, values.channels, line);
      Volume3D out = poisoned(kept, values.channels, FLOAT64);
      Ops.project(in, out, axis, projection);
      expected.assertIn(out, TOLERANCE, projection + " along " + axis);

      Extent dropped = new Extent(sides[dx], sides[2 - dz]);
      Volume3D image = poisoned(dropped, values.channels, FLOAT64);
      Ops.project(in, image.slice(0), axis, projection);
      Values.of(
              dropped,
              values.channels,
              (x, y, z, c) -> expected.flat[c + values.channels * (x + dropped.width() * y)])
          .assertIn(image, TOLERANCE, projection + " dropping " + axis);
    }
  }

  private static double pick(Projection projection, DoubleSummaryStatistics line) {
    return switch (projection) {
      case MIN -> line.getMin();
      case MAX -> line.getMax();
      case SUM -> line.getSum();
      case MEAN -> line.getAverage();
    };
  }
}
