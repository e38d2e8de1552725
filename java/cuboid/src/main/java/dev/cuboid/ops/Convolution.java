package dev.cuboid.ops;

import static dev.cuboid.ops.Launches.ceilDiv;
import static dev.cuboid.ops.Launches.ruleOf;
import static dev.cuboid.ops.Launches.typeOf;

import dev.cuboid.Boundary;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.LaunchConfig;
import dev.cuboid.Volume3D;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Launches convolve_fused.cu where that serves, and else convolve_axis.cu for each axis. */
record Convolution(Taps x, Taps y, Taps z, Boundary boundary) {
  private static final int TILE = 32;
  private static final Extent FUSED_BLOCK = new Extent(256, 1);
  private static final int MAX_SLABS = 64;

  private static final Extent AXIS_BLOCK = new Extent(Launches.WARP, 8);
  private static final int AXIS_RUN = 4;
  private static final int WEIGHTS_A_LAUNCH = 256;

  Convolution {
    Objects.requireNonNull(boundary, "boundary");
  }

  void apply(Grid in, Grid out) {
    Operands.requireAlike(in, out);
    Precision precision = Precision.of(List.of(in, out));
    int radius = Math.max(x.radius(), Math.max(y.radius(), z.radius()));
    OptionalInt built = IntStream.of(2, 4, 6, 8, 12, 16).filter(it -> it >= radius).findFirst();
    Workspace.write(
        out,
        (workspace, target) -> {
          if (precision == Precision.FLOAT && built.isPresent()) {
            inOnePass(workspace, workspace.readApartFrom(in, target), target, built.getAsInt());
          } else {
            axisByAxis(workspace, workspace.read(in), target, precision);
          }
        });
  }

  private void inOnePass(Workspace workspace, Grid in, Grid out, int radius) {
    int room = 2 * radius + 1;
    float[] weights = new float[3 * room];
    for (Axis axis : Axis.values()) {
      Taps taps = along(axis);
      for (int i = 0; i < taps.count(); i++) {
        int tap = axis == Axis.Z ? taps.count() - 1 - i : i;
        weights[axis.index * room + i] = (float) taps.weight(tap);
      }
    }
    boolean plain =
        x.radius() == radius
            && y.radius() == radius
            && z.radius() == radius
            && in.elementType() == ElementType.FLOAT32
            && out.elementType() == ElementType.FLOAT32
            && in.channels() == 1;
    int tiles = Launches.tiles(out.width(), out.height(), TILE);
    int slices = slicesPerBlock(out, tiles, radius);
    Extent blocks = new Extent(tiles, ceilDiv(out.depth(), slices), out.channels());
    workspace
        .kernel("convolve_fused_" + radius + (plain ? "_plain" : ""), "convolve_fused")
        .launch(
            LaunchConfig.of(blocks, FUSED_BLOCK),
            in,
            typeOf(in),
            out,
            typeOf(out),
            weights,
            x.radius(),
            y.radius(),
            z.radius(),
            ruleOf(boundary),
            (float) Launches.constantOf(boundary),
            slices);
  }

  /**
   * Cutting the depth into slabs gives more blocks to fill the GPU with, but each must filter a
   * halo of its own. This picks the cut whose last wave of blocks ends first.
   */
  private int slicesPerBlock(Grid out, int tiles, int radius) {
    // The kernel's RESIDENT_BLOCKS.
    int perMultiprocessor = radius <= 2 ? 4 : radius <= 4 ? 3 : radius <= 8 ? 2 : 1;
    int atOnce = out.device().multiprocessors() * perMultiprocessor;
    int depth = out.depth();
    int best = depth;
    long leastRounds = Long.MAX_VALUE;
    for (int slabs = 1; slabs <= Math.min(depth, MAX_SLABS); slabs++) {
      int slices = ceilDiv(depth, slabs);
      long waves = ceilDiv((long) tiles * out.channels() * slabs, atOnce);
      long rounds = waves * (slices + z.count());
      if (rounds < leastRounds) {
        leastRounds = rounds;
        best = slices;
      }
    }
    return best;
  }

  /** Only the first pass reads the input, and it writes a temporary, so overlap does no harm. */
  private void axisByAxis(Workspace workspace, Grid in, Grid out, Precision precision) {
    List<Axis> axes = z.equals(Taps.NONE) ? List.of(Axis.X, Axis.Y) : List.of(Axis.values());
    String module = "convolve_axis_" + precision.cudaName;
    double outside = Launches.constantOf(boundary);
    Grid from = in;
    for (Axis axis : axes) {
      boolean last = axis.index == axes.size() - 1;
      Grid to = last ? out : workspace.temporary(in.extent(), precision.type, in.channels());
      Grid weights = storeWeights(workspace, module, along(axis), precision);
      workspace
          .kernel(module, "convolve_axis")
          .launch(
              Launches.overRows(runsAlong(axis, in), AXIS_BLOCK, 1),
              from,
              typeOf(from),
              to,
              typeOf(to),
              weights,
              axis.index,
              ruleOf(boundary),
              outside);
      // The constant around the input has been filtered too.
      outside = along(axis).applyTo(outside, precision);
      from = to;
    }
  }

  private static Grid storeWeights(
      Workspace workspace, String module, Taps taps, Precision precision) {
    Volume3D weights = workspace.temporary(new Extent(taps.count(), 1), precision.type, 1);
    Extent one = new Extent(1, 1);
    for (int first = 0; first < taps.count(); first += WEIGHTS_A_LAUNCH) {
      int count = Math.min(WEIGHTS_A_LAUNCH, taps.count() - first);
      workspace
          .kernel(module, "store_weights")
          .launch(
              LaunchConfig.of(one, one),
              weights.region(first, 0, 0, count, 1, 1),
              taps.range(first, WEIGHTS_A_LAUNCH));
    }
    return weights;
  }

  private static Extent runsAlong(Axis axis, Grid grid) {
    Extent extent = grid.extent();
    return new Extent(
        ceilDiv(extent.width(), axis == Axis.X ? AXIS_RUN : 1) * grid.channels(),
        ceilDiv(extent.height(), axis == Axis.Y ? AXIS_RUN : 1),
        ceilDiv(extent.depth(), axis == Axis.Z ? AXIS_RUN : 1));
  }

  private Taps along(Axis axis) {
    return switch (axis) {
      case X -> x;
      case Y -> y;
      case Z -> z;
    };
  }
}
