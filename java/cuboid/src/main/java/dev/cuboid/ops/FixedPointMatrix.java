package dev.cuboid.ops;

import static dev.cuboid.internal.kernels.FixedPointCuh.FRACTION_BITS;

import java.util.Arrays;

/** A transform in the form of the struct Matrix of fixed_point.cuh. */
final class FixedPointMatrix {
  /** With longer steps, the positions of threads past the output's end could overflow. */
  static final double MAX_STEP = 1 << 20;

  /** In units of the last bit. A step that is this near to a whole number of them is meant so. */
  private static final double ROUNDING_NOISE = 1e-3;

  private static final int AXES = 3;

  final long[] values;

  FixedPointMatrix(Affine transform, Interpolation interpolation) {
    this(interpolation == Interpolation.LINEAR ? forLinear(transform) : forNearest(transform));
  }

  private FixedPointMatrix(long[] values) {
    this.values = values;
  }

  /** This leaves one bit spare, for the half steps that finding the nearest element adds. */
  static boolean holdsExactly(Affine transform) {
    return Arrays.stream(transform.outputToInput())
        .allMatch(value -> Math.scalb(value, FRACTION_BITS - 1) % 1 == 0);
  }

  /**
   * Half an element further on, rounding down finds the nearest. The matrix is rounded up, so that
   * a tie stays one.
   */
  private static long[] forNearest(Affine transform) {
    return Arrays.stream(Affine.translation(-0.5, -0.5, -0.5).then(transform).outputToInput())
        .mapToLong(value -> (long) Math.ceil(Math.scalb(value, FRACTION_BITS)))
        .toArray();
  }

  /** Steps are rounded towards zero, so that a row which ends on the input's edge stays inside. */
  private static long[] forLinear(Affine transform) {
    double[] matrix = transform.outputToInput();
    long[] fixed = new long[matrix.length];
    for (int i = 0; i < matrix.length; i++) {
      double exact = Math.scalb(matrix[i], FRACTION_BITS);
      boolean isOffset = i % Affine.COLUMNS == Affine.OFFSET;
      fixed[i] =
          isOffset ? Math.round(exact) : (long) (exact + Math.copySign(ROUNDING_NOISE, exact));
    }
    return fixed;
  }

  private long at(int row, int column) {
    return values[row * Affine.COLUMNS + column];
  }

  /** The index of the output's axis along which the input's rows run most. */
  int axisNearestToInputRows() {
    int nearest = 0;
    for (int axis = 1; axis < AXES; axis++) {
      if (Math.abs(inputRowAlong(axis)) > Math.abs(inputRowAlong(nearest))) {
        nearest = axis;
      }
    }
    return nearest;
  }

  /** The same transform, for positions whose x has changed places with another axis. */
  FixedPointMatrix exchangingXWith(int axis) {
    long[] exchanged = values.clone();
    for (int row = 0; row < AXES; row++) {
      exchanged[row * Affine.COLUMNS] = at(row, axis);
      exchanged[row * Affine.COLUMNS + axis] = at(row, 0);
    }
    return new FixedPointMatrix(exchanged);
  }

  /**
   * A component of the direction, in the output, of the input's rows. That direction changes
   * neither y nor z in the input, so it is the cross product of the matrix's rows for those.
   */
  private double inputRowAlong(int component) {
    int next = (component + 1) % AXES;
    int last = (component + 2) % AXES;
    return (double) at(1, next) * (double) at(2, last)
        - (double) at(1, last) * (double) at(2, next);
  }
}
