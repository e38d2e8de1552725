package dev.cuboid.ops;

import static dev.cuboid.ops.Launches.ruleOf;
import static dev.cuboid.ops.Launches.typeOf;

import dev.cuboid.Boundary;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.LaunchConfig;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Launches resample_plain.cu where that serves, and else resample.cu. */
record Resampling(Affine transform, Interpolation interpolation, Boundary boundary) {
  private static final Set<ElementType> PLAIN_TYPES =
      Set.of(ElementType.UINT8, ElementType.UINT16, ElementType.INT16, ElementType.FLOAT32);

  /** With longer steps, fixed-point positions past the end of a row could overflow. */
  private static final double MAX_PLAIN_STEP = 1 << 20;

  private static final int FRACTION_BITS = 32;

  /** In units of the last bit. A step that is this near to a whole number of them is meant so. */
  private static final double ROUNDING_NOISE = 1e-3;

  private static final int RUN = 4;
  private static final int PLANES = 8;
  private static final Extent FLAT_PATCH = new Extent(16, 8);
  private static final Extent DEEP_PATCH = new Extent(16, 4, 2);
  private static final Extent ROWS_BLOCK = new Extent(Launches.WARP, 4);

  Resampling {
    Objects.requireNonNull(interpolation, "interpolation");
    Objects.requireNonNull(boundary, "boundary");
  }

  void apply(Grid in, Grid out) {
    Operands.requireFit(in, out, out.extent());
    double reach = transform.reach(out.extent());
    if (!(reach <= Operands.MAX_SIDE)) {
      throw new IllegalArgumentException(
          "the transform reads a position %s from 0, over the limit of %d"
              .formatted(reach, Operands.MAX_SIDE));
    }
    boolean plain =
        in.channels() == 1
            && in.elementType() == out.elementType()
            && PLAIN_TYPES.contains(in.elementType())
            && transform.stepAlongX() <= MAX_PLAIN_STEP;
    Workspace.write(
        out,
        (workspace, target) -> {
          Grid source = workspace.readApartFrom(in, target);
          if (plain) {
            inFloats(workspace, source, target);
          } else {
            inDoubles(workspace, source, target);
          }
        });
  }

  private void inFloats(Workspace workspace, Grid in, Grid out) {
    boolean linear = interpolation == Interpolation.LINEAR;
    Layout layout = layoutFor(in.extent(), out.extent());
    workspace
        .kernel(
            "resample_plain_" + in.elementType().name().toLowerCase(Locale.ROOT), layout.kernel())
        .launch(
            layout.config(),
            in,
            out,
            linear ? fixedForLinear() : fixedForNearest(),
            linear ? ~0 : 0,
            ruleOf(boundary),
            (float) Launches.constantOf(boundary));
  }

  /**
   * Half an element further on, rounding down finds the nearest. The matrix is rounded up, so that
   * a tie stays one.
   */
  private long[] fixedForNearest() {
    return Arrays.stream(Affine.translation(-0.5, -0.5, -0.5).then(transform).outputToInput())
        .mapToLong(value -> (long) Math.ceil(Math.scalb(value, FRACTION_BITS)))
        .toArray();
  }

  /** Steps are rounded towards zero, so that a row which ends on the input's edge stays inside. */
  private long[] fixedForLinear() {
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

  /** A kernel of resample_plain.cu, and the shape of its launch. */
  private record Layout(String kernel, LaunchConfig config) {}

  private Layout layoutFor(Extent in, Extent out) {
    if (leavesAlone(Axis.X, in, out)) {
      return new Layout("resample_rows", Launches.overRows(out, ROWS_BLOCK, RUN));
    } else if (leavesAlone(Axis.Z, in, out) && out.depth() >= PLANES) {
      return new Layout("resample_xy_planes", overPlanes(out.width(), out.height(), out.depth()));
    } else if (leavesAlone(Axis.Y, in, out) && out.height() >= PLANES && out.depth() > 1) {
      return new Layout("resample_xz_planes", overPlanes(out.width(), out.depth(), out.height()));
    }
    Extent patch = out.depth() == 1 ? FLAT_PATCH : DEEP_PATCH;
    return new Layout("resample_patches", Launches.overRows(out, patch, RUN));
  }

  private boolean leavesAlone(Axis axis, Extent in, Extent out) {
    return transform.keeps(axis) && axis.sizeOf(out) <= axis.sizeOf(in);
  }

  private static LaunchConfig overPlanes(int width, int height, int planes) {
    Extent groups = new Extent(width, height, Launches.ceilDiv(planes, PLANES));
    return Launches.overRows(groups, FLAT_PATCH, 1);
  }

  private void inDoubles(Workspace workspace, Grid in, Grid out) {
    workspace
        .kernel("resample", "resample")
        .launch(
            Launches.overRows(out.extent(), ROWS_BLOCK, 1),
            in,
            typeOf(in),
            out,
            typeOf(out),
            transform.outputToInput(),
            interpolation == Interpolation.LINEAR ? 1 : 0,
            ruleOf(boundary),
            Launches.constantOf(boundary));
  }
}
