package dev.cuboid.ops;

import static dev.cuboid.internal.kernels.ConvolveFusedCu.NOT_BAKED;
import static dev.cuboid.internal.kernels.ConvolveFusedCu.RADIUS_VARIANTS;
import static dev.cuboid.internal.kernels.ConvolveFusedCu.THREADS;
import static dev.cuboid.internal.kernels.ConvolveFusedCu.TILE;
import static dev.cuboid.internal.kernels.ConvolveFusedCu.Z_RADIUS_VARIANTS;
import static dev.cuboid.internal.ops.Launches.ceilDiv;
import static dev.cuboid.internal.ops.Launches.typeOf;

import dev.cuboid.Extent;
import dev.cuboid.LaunchConfig;
import dev.cuboid.internal.kernels.ConvolveFusedCu;
import dev.cuboid.internal.kernels.ShippedKernel;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.ops.Launches;
import dev.cuboid.internal.ops.Precision;
import dev.cuboid.internal.ops.Workspace;
import java.util.Collections;

/** Filters along all three axes at once, in float arithmetic. Launches convolve_fused.cu. */
record FusedPass(Taps x, Taps y, Taps z) implements Convolution.Pass {
  private static final int WIDEST =
      Math.min(Collections.max(RADIUS_VARIANTS), Collections.max(Z_RADIUS_VARIANTS));

  /** A grid with fewer values is filtered in microseconds, and not worth a kernel for its radii. */
  private static final long LEAST_VALUES_TO_BAKE = 1 << 20;

  private static final Extent BLOCK = new Extent(THREADS, 1);
  private static final int MOST_SLABS = 64;

  static boolean serves(Taps taps) {
    return taps.radius() <= WIDEST;
  }

  @Override
  public double run(Workspace workspace, GridView in, GridView out, int rule, double outside) {
    int radius = Launches.variantFor(RADIUS_VARIANTS, Math.max(x.radius(), y.radius()));
    int zRadius = Launches.variantFor(Z_RADIUS_VARIANTS, z.radius());
    Extent extent = out.extent();
    boolean bakes = extent.elements() * out.channels() >= LEAST_VALUES_TO_BAKE;
    ShippedKernel kernel =
        ConvolveFusedCu.convolveFused(
            radius,
            zRadius,
            typeOf(in),
            typeOf(out),
            out.channels(),
            bakes ? x.radius() : NOT_BAKED,
            bakes ? y.radius() : NOT_BAKED,
            bakes ? z.radius() : NOT_BAKED);
    int tiles = Launches.tiles(extent.width(), extent.height(), TILE);
    int atOnce = workspace.residentBlocks(kernel, THREADS);
    int slices = slicesPerBlock(extent.depth(), (long) tiles * out.channels(), atOnce);
    Extent blocks = new Extent(tiles, ceilDiv(extent.depth(), slices), out.channels());
    workspace.launch(
        kernel,
        LaunchConfig.of(blocks, BLOCK),
        in,
        out,
        weights(2 * radius + 1, 2 * zRadius + 1),
        new int[] {x.radius(), y.radius(), z.radius()},
        rule,
        (float) outside,
        slices);
    Precision precision = Precision.FLOAT;
    return z.applyTo(y.applyTo(x.applyTo(outside, precision), precision), precision);
  }

  /** The kernel's struct Weights, which has those along z in reverse. */
  private float[] weights(int room, int zRoom) {
    float[] weights = new float[2 * room + zRoom];
    for (int i = 0; i < x.count(); i++) {
      weights[i] = (float) x.weight(i);
    }
    for (int i = 0; i < y.count(); i++) {
      weights[room + i] = (float) y.weight(i);
    }
    for (int i = 0; i < z.count(); i++) {
      weights[2 * room + i] = (float) z.weight(z.count() - 1 - i);
    }
    return weights;
  }

  /**
   * Cutting the depth into slabs gives more blocks to fill the GPU with, but each must filter a
   * halo of its own. This picks the cut whose last wave of blocks ends first.
   */
  private int slicesPerBlock(int depth, long blocksInSlab, int blocksAtOnce) {
    int best = depth;
    long leastRounds = Long.MAX_VALUE;
    for (int slabs = 1; slabs <= Math.min(depth, MOST_SLABS); slabs++) {
      int slices = ceilDiv(depth, slabs);
      long waves = ceilDiv(blocksInSlab * slabs, blocksAtOnce);
      long rounds = waves * (slices + z.count());
      if (rounds < leastRounds) {
        leastRounds = rounds;
        best = slices;
      }
    }
    return best;
  }
}
