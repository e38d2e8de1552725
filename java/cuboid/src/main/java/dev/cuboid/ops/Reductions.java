package dev.cuboid.ops;

import static dev.cuboid.ops.Launches.WARP;
import static dev.cuboid.ops.Launches.ceilDiv;
import static dev.cuboid.ops.Launches.typeOf;

import dev.cuboid.Array2D;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Kernel;
import dev.cuboid.LaunchConfig;

/** Launches reduce.cu and project.cu. */
final class Reductions {
  private static final Extent BLOCK = new Extent(WARP, 8);
  private static final Extent ONE_BLOCK = new Extent(1, 1);
  private static final int SEGMENT = 768;

  private Reductions() {}

  static double reduce(Grid in, Projection how) {
    Operands.requireWithinLimit(in);
    if (in.stream().isCapturing()) {
      throw new IllegalStateException(
          "a statistic cannot be captured, since it waits for its result; use Ops.project");
    }
    try (Workspace workspace = new Workspace(in)) {
      String module = "reduce_" + moduleSuffix(how);
      Kernel reduce = workspace.kernel(module, "reduce");
      Kernel finish = workspace.kernel(module, "finish");
      Grid source = workspace.read(in);
      Extent blocks = blocksFor(Launches.valuesOf(in));
      return Totals.of(in.device())
          .lend(
              room -> {
                Array2D totals = room.region(0, 0, (int) blocks.elements(), 1).on(in.stream());
                reduce.launch(LaunchConfig.of(blocks, BLOCK), source, typeOf(in), totals);
                finish.launch(LaunchConfig.of(ONE_BLOCK, BLOCK), totals);
                return totals.get(0, 0);
              });
    }
  }

  /** The device has no say in this, so the order of a sum is the same on every one. */
  private static Extent blocksFor(Extent values) {
    int x = Math.min(ceilDiv(values.width(), SEGMENT), Totals.COUNT);
    int y = Math.min(ceilDiv(values.height(), BLOCK.height()), Totals.COUNT / x);
    return new Extent(x, y, Math.min(values.depth(), Totals.COUNT / (x * y)));
  }

  static void project(Grid in, Grid out, Axis axis, Projection how) {
    Extent extent = in.extent();
    int width = axis.firstOther().sizeOf(extent);
    int height = axis.secondOther().sizeOf(extent);
    Extent kept =
        switch (axis) {
          case X -> new Extent(1, width, height);
          case Y -> new Extent(width, 1, height);
          case Z -> new Extent(width, height);
        };
    boolean keepsAxis = out.extent().equals(kept);
    Operands.requireFit(in, out, keepsAxis ? kept : new Extent(width, height));
    String module = "project_" + moduleSuffix(how);
    double divisor = how == Projection.MEAN ? axis.sizeOf(extent) : 1;
    Workspace.write(
        out,
        (workspace, target) -> {
          Grid source = workspace.readApartFrom(in, target);
          long uStep = (keepsAxis ? axis.firstOther() : Axis.X).stepIn(target);
          long vStep = (keepsAxis ? axis.secondOther() : Axis.Y).stepIn(target);
          if (axis == Axis.X) {
            Extent threads = new Extent(WARP * in.channels(), width, height);
            workspace
                .kernel(module, "project_rows")
                .launch(
                    Launches.overRows(threads, BLOCK, 1),
                    source,
                    typeOf(in),
                    target,
                    typeOf(out),
                    uStep,
                    vStep,
                    divisor);
          } else {
            Extent blocks =
                new Extent(
                    ceilDiv((long) width * in.channels(), WARP),
                    Math.min(height, Launches.MAX_BLOCKS));
            workspace
                .kernel(module, "project_columns")
                .launch(
                    LaunchConfig.of(blocks, BLOCK),
                    source,
                    typeOf(in),
                    target,
                    typeOf(out),
                    axis == Axis.Z ? 1 : 0,
                    vStep,
                    divisor);
          }
        });
  }

  private static String moduleSuffix(Projection how) {
    return switch (how) {
      case MIN -> "min";
      case MAX -> "max";
      case SUM, MEAN -> "sum";
    };
  }
}
