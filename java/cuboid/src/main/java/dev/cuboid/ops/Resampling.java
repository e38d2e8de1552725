package dev.cuboid.ops;

import static dev.cuboid.internal.kernels.ResampleFloatCu.PATCH_LANES;
import static dev.cuboid.internal.kernels.ResampleFloatCu.PLANES;
import static dev.cuboid.internal.kernels.ResampleFloatCu.ROW_RUN;
import static dev.cuboid.internal.kernels.ResampleFloatCu.RUN;
import static dev.cuboid.internal.kernels.ResampleFloatCu.THREADS;
import static dev.cuboid.internal.kernels.ResampleTilesCu.SIDE;
import static dev.cuboid.internal.ops.Launches.ceilDiv;
import static dev.cuboid.internal.ops.Launches.typeOf;

import dev.cuboid.Boundary;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.LaunchConfig;
import dev.cuboid.internal.LaunchLimits;
import dev.cuboid.internal.kernels.ResampleDoubleCu;
import dev.cuboid.internal.kernels.ResampleFloatCu;
import dev.cuboid.internal.kernels.ResampleTilesCu;
import dev.cuboid.internal.kernels.ShippedKernel;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.memory.Shape;
import dev.cuboid.internal.ops.Launches;
import dev.cuboid.internal.ops.Operands;
import dev.cuboid.internal.ops.Operation;
import dev.cuboid.internal.ops.Precision;
import dev.cuboid.internal.ops.Workspace;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Affine resampling. Splines are left to {@link CubicResampling}. Otherwise one channel of the
 * types that a float holds mostly takes resample_float.cu or resample_tiles.cu, and the rest
 * resample_double.cu.
 */
record Resampling(Affine transform, Interpolation interpolation, Boundary boundary)
    implements Operation {
  private static final Extent FLAT_PATCH = new Extent(PATCH_LANES, THREADS / PATCH_LANES);
  private static final Extent DEEP_PATCH = new Extent(PATCH_LANES, FLAT_PATCH.height() / 2, 2);
  private static final Extent ROWS_BLOCK = new Extent(Launches.WARP, THREADS / Launches.WARP);

  private static final Set<ElementType> USUAL_TYPES =
      Set.of(ElementType.FLOAT32, ElementType.UINT8, ElementType.INT16, ElementType.UINT16);

  /** So many steps move a position by about a millionth of an element at most. */
  private static final int MOST_DRIFTING_STEPS = 4200;

  Resampling {
    Objects.requireNonNull(interpolation, "interpolation");
    Objects.requireNonNull(boundary, "boundary");
  }

  @Override
  public void check(Operands operands) {
    operands.requireResult(operands.out().extent());
    double reach = transform.reach(operands.out().extent());
    if (!(reach <= Operands.MAX_SIDE)) {
      throw new IllegalArgumentException(
          "the transform reads a position %s from 0, over the limit of %d"
              .formatted(reach, Operands.MAX_SIDE));
    }
  }

  @Override
  public Optional<Margin> halo() {
    return Optional.empty();
  }

  @Override
  public void run(Workspace workspace, Operands operands) {
    GridView out = workspace.target(operands.out());
    if (needsSpline()) {
      new CubicResampling(transform, boundary).run(workspace, operands.in(), out);
      return;
    }
    GridView in = workspace.readApartFrom(operands.in(), out);
    if (in.channels() > 1
        || Precision.of(in.type(), out.type()) == Precision.DOUBLE
        || !stepsFit(Axis.X)
        || needsExactPositions(in, out)) {
      inDoubles(workspace, in, out);
    } else {
      inFloats(workspace, in, out);
    }
  }

  @Override
  public long temporaryBytes(List<Shape> inputs, List<Shape> outputs) {
    Shape in = inputs.get(0);
    Precision precision = Precision.of(in.format().type(), outputs.get(0).format().type());
    return needsSpline() ? SplineFilter.of(transform, boundary).temporaryBytes(in, precision) : 0;
  }

  /** At whole positions a spline has the values of the nearest elements, which are exact. */
  private boolean needsSpline() {
    return interpolation == Interpolation.CUBIC && SplineFilter.of(transform, boundary).axes() != 0;
  }

  private boolean isLinear() {
    return interpolation == Interpolation.LINEAR;
  }

  /**
   * Fixed-point positions drift by up to 2⁻³² for each element of the output. That is accepted
   * between equal types of the usual kinds. Other pairs of types are promised more, so they may use
   * fixed point only where it is exact, or where its drift vanishes in a float's rounding.
   */
  private boolean needsExactPositions(GridView in, GridView out) {
    if (in.type() == out.type() && USUAL_TYPES.contains(in.type())) {
      return false;
    }
    Extent size = out.extent();
    boolean isShort = (long) size.width() + size.height() + size.depth() <= MOST_DRIFTING_STEPS;
    return !FixedPointMatrix.holdsExactly(transform) && !(isLinear() && isShort);
  }

  private boolean stepsFit(Axis axis) {
    return transform.stepAlong(axis) <= FixedPointMatrix.MAX_STEP;
  }

  /** A transform that leaves an axis alone has a kernel that works out each position only once. */
  private void inFloats(Workspace workspace, GridView in, GridView out) {
    Extent size = out.extent();
    boolean keepsZ = leavesAlone(Axis.Z, in, out) && size.depth() >= PLANES;
    boolean keepsY = leavesAlone(Axis.Y, in, out) && size.height() >= PLANES && size.depth() > 1;
    int rule = Launches.ruleOf(boundary);
    ShippedKernel kernel;
    LaunchConfig config;
    if (leavesAlone(Axis.X, in, out)) {
      kernel = ResampleFloatCu.resampleRows(typeOf(in), typeOf(out), isLinear(), rule);
      config = Launches.overRows(size, ROWS_BLOCK, ROW_RUN);
    } else if (keepsZ || keepsY) {
      kernel = ResampleFloatCu.resamplePlanes(typeOf(in), typeOf(out), isLinear(), rule, !keepsZ);
      int height = keepsZ ? size.height() : size.depth();
      int groups = ceilDiv(keepsZ ? size.depth() : size.height(), PLANES);
      config = Launches.overRows(new Extent(size.width(), height, groups), FLAT_PATCH, 1);
    } else if (suitsTiles(size)) {
      inTiles(workspace, in, out);
      return;
    } else {
      kernel = ResampleFloatCu.resamplePatches(typeOf(in), typeOf(out), isLinear(), rule);
      config = Launches.overRows(size, size.depth() == 1 ? FLAT_PATCH : DEEP_PATCH, RUN);
    }
    workspace.launch(
        kernel,
        config,
        in,
        out,
        new FixedPointMatrix(transform, interpolation).values,
        (float) Launches.constantOf(boundary));
  }

  private boolean leavesAlone(Axis axis, GridView in, GridView out) {
    return transform.keeps(axis) && axis.sizeOf(out.extent()) <= axis.sizeOf(in.extent());
  }

  private boolean suitsTiles(Extent out) {
    return Math.min(out.height(), out.depth()) > SIDE / 2
        && Math.max(out.height(), out.depth()) <= SIDE * LaunchLimits.MOST_BLOCKS_YZ
        && stepsFit(Axis.Y)
        && stepsFit(Axis.Z);
  }

  private void inTiles(Workspace workspace, GridView in, GridView out) {
    FixedPointMatrix upright = new FixedPointMatrix(transform, interpolation);
    int laneAxis = upright.axisNearestToInputRows();
    FixedPointMatrix matrix = upright.exchangingXWith(laneAxis);
    Extent cubes = LaunchConfig.covering(out.extent(), new Extent(SIDE, SIDE, SIDE)).grid();
    workspace.launch(
        ResampleTilesCu.resampleTiles(
            typeOf(in),
            typeOf(out),
            isLinear(),
            Launches.ruleOf(boundary),
            laneAxis,
            isCompact(in)),
        LaunchConfig.of(cubes, new Extent(SIDE, SIDE)),
        in,
        out,
        matrix.values,
        (float) Launches.constantOf(boundary));
  }

  /** Whether 32 bits can count the elements from a grid's first to its last, with the padding. */
  private static boolean isCompact(GridView grid) {
    long bytes = grid.box().memory().slicePitch() * grid.extent().depth();
    return bytes / grid.type().bytes() <= 1L << Integer.SIZE;
  }

  private void inDoubles(Workspace workspace, GridView in, GridView out) {
    workspace.launch(
        ResampleDoubleCu.resample(typeOf(in), typeOf(out), isLinear()),
        Launches.overRows(out.extent(), ROWS_BLOCK, 1),
        in,
        out,
        transform.outputToInput(),
        Launches.ruleOf(boundary),
        Launches.constantOf(boundary));
  }
}
