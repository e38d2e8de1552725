package dev.cuboid.tests.ops;

import static dev.cuboid.ElementType.FLOAT32;
import static dev.cuboid.ElementType.FLOAT64;
import static dev.cuboid.ops.Interpolation.LINEAR;
import static dev.cuboid.ops.Interpolation.NEAREST;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Boundary;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Affine;
import dev.cuboid.ops.Axis;
import dev.cuboid.ops.Interpolation;
import dev.cuboid.ops.Ops;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResampleTest extends OperationFixture {
  /** For linear interpolation of values up to 100 in size. Nearest is exact. */
  private static final double FLOAT_TOLERANCE = 1e-4;

  private static final double DOUBLE_TOLERANCE = 1e-10;
  private static final Boundary NOTHING = Boundary.constant(Double.NaN);
  private static final Affine SKEWED =
      Affine.ofOutputToInput(
          0.4137, 0.2291, -0.1373, 1.30117, -0.0719, 0.8123, 0.3371, -0.70213, 0.0431, -0.2213,
          1.1079, 0.90311);

  @Test
  void rotationsAndSkewsMatchTheReferenceUnderEveryBoundary() {
    Values values = randomFloats(71, 15, 9);
    Extent extent = values.extent;
    Affine aboutX = Affine.rotation(Axis.X, 0.5, extent);
    Affine aboutY = Affine.rotation(Axis.Y, 0.2, extent);
    Affine aboutZ = Affine.rotation(Axis.Z, -0.1, extent);
    for (Boundary boundary : BOUNDARIES) {
      for (Affine transform : List.of(aboutX, aboutY, aboutZ, SKEWED)) {
        check(values, FLOAT32, FLOAT32, extent, transform, boundary);
      }
      check(values, FLOAT32, FLOAT32, new Extent(133, 4, 3), aboutX, boundary);
      check(values, FLOAT32, FLOAT32, new Extent(75, 9, 12), aboutY, boundary);
      check(values, FLOAT32, FLOAT64, new Extent(35, 17, 11), SKEWED, boundary);
    }
  }

  @Test
  void positionsDoNotDriftBetweenUnlikeTypes() {
    Values row = Values.random(new Extent(60_011, 1, 1), 1, ElementType.UINT8);
    Affine stretch = Affine.ofOutputToInput(0.7500731, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0);
    check(row, ElementType.UINT8, FLOAT32, new Extent(80_000, 1, 1), stretch, Boundary.NEAREST);

    Affine nearlyHalf = Affine.ofOutputToInput(1, 0, 0, 0.5 - 1e-10, 0, 1, 0, 0, 0, 0, 1, 0);
    Values few = Values.row(1, 2, 3);
    check(few, ElementType.UINT8, FLOAT32, few.extent, nearlyHalf, Boundary.NEAREST);
  }

  @Test
  void everyTypeAndChannelCountIsServed() {
    for (ElementType type : ElementType.values()) {
      for (int channels : new int[] {1, 3}) {
        Values values = Values.random(new Extent(33, 7, 5), channels, type);
        check(values, type, type, new Extent(67, 5, 3), SKEWED, Boundary.REFLECT);
      }
    }
  }

  /**
   * The output has cubes of 16 that read only inside, only outside, and across the input's faces.
   * The quarter turns lay the input's rows along each axis of the output.
   */
  @Test
  void randomObliqueTransformsMatchTheReference() {
    Random random = new Random(11);
    for (int round = 0; round < 5; round++) {
      ElementType from = round % 2 == 0 ? FLOAT32 : ElementType.UINT16;
      Values values = Values.random(new Extent(43, 41, 39), 1, from);
      Affine transform =
          Affine.rotation(List.of(Axis.values()).get(round % 3), Math.PI / 2, values.extent);
      for (Axis axis : Axis.values()) {
        double radians = random.nextDouble(-0.6, 0.6);
        transform = transform.then(Affine.rotation(axis, radians, values.extent));
      }
      transform = transform.then(Affine.translation(-13.01, 2.02, -13.03));
      check(values, from, FLOAT32, new Extent(67, 35, 17), transform, BOUNDARIES.get(round));
    }
  }

  /** Each extent and type takes another kernel. The input is constant but along y. */
  @ParameterizedTest
  @CsvSource({
    "1, 1, FLOAT32",
    "70, 1, FLOAT32",
    "70, 9, FLOAT32",
    "16, 21, FLOAT32",
    "70, 1, FLOAT64"
  })
  void halfwayBetweenExtremesIsTheSameBothWays(int width, int depth, ElementType type) {
    double infinity = Double.POSITIVE_INFINITY;
    double huge = type == FLOAT32 ? Float.MAX_VALUE : Double.MAX_VALUE;
    double[] line = {1, infinity, 1, -infinity, -infinity, infinity, huge, -huge, huge};
    double[] halfway = {
      infinity, infinity, -infinity, -infinity, Double.NaN, infinity, 0, 0, (huge + 1) / 2
    };
    Extent from = new Extent(width == 1 ? 1 : 20, 2 * line.length, Math.min(depth, 20));
    Volume3D in = holding(Values.of(from, 1, (x, y, z, c) -> line[y % line.length]), type);
    Volume3D out = poisoned(new Extent(width, 17, depth), 1, type);
    Ops.resample(
        in, out, Affine.translation(width == 1 ? 0 : -0.25, -0.5, 0), LINEAR, Boundary.NEAREST);
    Values.of(out.extent(), 1, (x, y, z, c) -> halfway[y % line.length])
        .as(type)
        .assertIn(out, 0, type);
  }

  @Test
  void slicesTurnAloneIntoAShallowerOrDeeperOutput() {
    Affine turn = Affine.ofOutputToInput(0.8713, 0.2291, -1.30117, -0.3719, 0.8123, 2.70213);
    for (ElementType type : List.of(ElementType.UINT8, ElementType.INT16, FLOAT32)) {
      Values values = Values.random(new Extent(19, 9, 18), 1, type);
      for (int depth : new int[] {8, 17, 19}) {
        check(values, type, type, new Extent(21, 10, depth), turn, Boundary.constant(7));
      }
    }
  }

  @Test
  void positionsMayLieFarOutside() {
    Affine far = Affine.ofOutputToInput(1001.25, 0, -40_000.125, -333, 1.5, 0.25);
    for (Boundary boundary : BOUNDARIES) {
      check(randomFloats(5, 3, 1), FLOAT32, FLOAT32, new Extent(70, 3), far, boundary);
    }
    Affine steep = Affine.ofOutputToInput(1e300, 0, 1, 0, 1, 0);
    check(randomFloats(5, 3, 1), FLOAT32, FLOAT32, new Extent(1, 3), steep, Boundary.WRAP);
  }

  @Test
  void rightAnglesTurnTheStatedWayAndReadNothingOutside() {
    Values cube = randomFloats(5, 5, 5);
    for (Axis axis : Axis.values()) {
      Values.AtPosition turned =
          switch (axis) {
            case X -> (x, y, z, c) -> cube.get(x, z, 4 - y, c);
            case Y -> (x, y, z, c) -> cube.get(4 - z, y, x, c);
            case Z -> (x, y, z, c) -> cube.get(y, 4 - x, z, c);
          };
      for (ElementType type : List.of(FLOAT32, FLOAT64)) {
        Volume3D grid = holding(cube, type);
        Ops.resample(grid, grid, Affine.rotation(axis, Math.PI / 2, cube.extent), LINEAR, NOTHING);
        Values.of(cube.extent, 1, turned).assertIn(grid, 0, axis);
      }
    }
  }

  @Test
  void translationMovesThePictureAndTiesGoUp() {
    Volume3D in = holding(Values.row(4, 5, 6));
    Volume3D out = poisoned(in.extent());
    Ops.resample(in.slice(0), out.slice(0), Affine.translation(1, 0, 0), LINEAR, NOTHING);
    Values.row(Double.NaN, 4, 5).assertIn(out, 0, "moved");
    Ops.resample(in.slice(0), out.slice(0), Affine.translation(-0.5, 0, 0), NEAREST, NOTHING);
    Values.row(5, 6, Double.NaN).assertIn(out, 0, "ties");
  }

  @Test
  void resizingAlignsTheOuterEdges() {
    Volume3D in = holding(Values.row(0, 8));
    Volume3D out = poisoned(new Extent(4, 1));
    Ops.resample(in, out, Affine.resizing(in.extent(), out.extent()), LINEAR, Boundary.NEAREST);
    Values.row(0, 2, 6, 8).assertIn(out, 0, "stretched");
  }

  @Test
  void tiesGoUpWhenTheStepIsNoBinaryFraction() {
    Volume3D in = holding(Values.of(new Extent(40, 1), 1, (x, y, z, c) -> x));
    Volume3D out = poisoned(new Extent(30, 1));
    Ops.resample(in, out, Affine.resizing(in.extent(), out.extent()), NEAREST, NOTHING);
    Values.of(out.extent(), 1, (x, y, z, c) -> Math.floorDiv((2 * x + 1) * 40, 2 * 30))
        .assertIn(out, 0, "shrunk");
  }

  @Test
  void aZoomFromCornerToCornerStaysInside() {
    Volume3D in = holding(Values.of(new Extent(8, 1), 1, (x, y, z, c) -> x));
    Volume3D out = poisoned(new Extent(50, 1));
    Ops.resample(in, out, Affine.ofOutputToInput(7.0 / 49, 0, 0, 0, 1, 0), LINEAR, NOTHING);
    Values.of(out.extent(), 1, (x, y, z, c) -> x / 7.0).assertIn(out, FLOAT_TOLERANCE, "zoomed");
    Ops.resample(in, out, Affine.ofOutputToInput(-7.0 / 49, 0, 7, 0, 1, 0), LINEAR, NOTHING);
    Values.of(out.extent(), 1, (x, y, z, c) -> 7 - x / 7.0)
        .assertIn(out, FLOAT_TOLERANCE, "flipped");
  }

  @Test
  void thenAppliesInOrderToThePicture() {
    Affine doubling = Affine.ofOutputToInput(0.5, 0, 0, 0, 0.5, 0);
    Affine moving = Affine.translation(3, 0, 0);
    assertEquals(Affine.ofOutputToInput(0.5, 0, -3, 0, 0.5, 0), moving.then(doubling));
    assertEquals(Affine.ofOutputToInput(0.5, 0, -1.5, 0, 0.5, 0), doubling.then(moving));
    assertEquals(SKEWED, SKEWED.then(Affine.IDENTITY));
  }

  @Test
  void badTransformsAreRefused() {
    Volume3D grid = poisoned(new Extent(3, 3, 3));
    assertRefused(() -> Affine.ofOutputToInput(1, 0, 0, 1), "not 4");
    assertRefused(() -> Affine.translation(Double.NaN, 0, 0), "finite");
    Affine far = Affine.ofOutputToInput(1e9, 0, 0, 0, 1, 0);
    assertRefused(() -> Ops.resample(grid, grid, far, LINEAR, NOTHING), "2.0E9");
  }

  private void check(
      Values values,
      ElementType from,
      ElementType to,
      Extent extent,
      Affine transform,
      Boundary boundary) {
    Volume3D in = holding(values, from);
    double[] matrix = transform.outputToInput();
    double tolerance =
        to == FLOAT64 ? DOUBLE_TOLERANCE : FLOAT_TOLERANCE + Numbers.roundingError(to);
    for (Interpolation interpolation : List.of(NEAREST, LINEAR)) {
      Volume3D out = poisoned(extent, values.channels, to);
      Ops.resample(in, out, transform, interpolation, boundary);
      Values.AtPosition expected =
          (x, y, z, c) -> {
            double[] p = new double[3];
            for (int i = 0; i < 3; i++) {
              double exact = matrix[4 * i] * x + matrix[4 * i + 1] * y + matrix[4 * i + 2] * z;
              exact += matrix[4 * i + 3];
              p[i] = interpolation == LINEAR ? exact : Math.floor(exact + 0.5);
            }
            return weighCorners(values, p, c, boundary);
          };
      Values.of(extent, values.channels, expected)
          .assertIn(out, interpolation == LINEAR ? tolerance : 0, transform + ", " + boundary);
    }
  }

  private static double weighCorners(Values values, double[] p, int channel, Boundary boundary) {
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
      int[] at = new int[3];
      double weight = 1;
      for (int i = 0; i < 3; i++) {
        at[i] = (int) Math.floor(p[i]) + ((corner >> i) & 1);
        weight *= 1 - Math.abs(p[i] - at[i]);
      }
      sum += weight * values.get(at[0], at[1], at[2], channel, boundary);
    }
    return sum;
  }
}
