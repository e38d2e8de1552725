package dev.cuboid.bricks;

import static dev.cuboid.bricks.Axes.X;
import static dev.cuboid.bricks.Axes.Y;
import static dev.cuboid.bricks.Axes.Z;

import dev.cuboid.Extent;
import dev.cuboid.bricks.Description.Output;
import java.util.List;

/**
 * Picks the size of the bricks and the number of workers. It starts from the whole, and halves the
 * axis that costs least to cut until the bricks fit the budgets and are small enough to overlap.
 */
final class Planner {
  /** Large copies run nearer the speed of the bus, but few bricks overlap less. */
  private static final int PREFERRED_BRICKS = 12;

  private static final long SMALLEST_PREFERRED_BYTES = 16L << 20;
  private static final long LARGEST_PREFERRED_BYTES = 128L << 20;

  /** Rows of this length copy nearly as fast as a block with no gaps. */
  private static final int LONG_ROW_BYTES = 8192;

  private static final int STRIPS_PER_WORKER = 3;

  /** What halos may add to the work, before bricks stay larger than preferred. */
  private static final double TOLERATED_WASTE = 1.15;

  /** What a cut along each axis costs, as so many elements of halo: short rows copy slowly. */
  private static final double[] CUT_COST = {1024, 32, 0.25};

  private static final int LONGEST_SIDE = 1 << 19;

  /** A side, halo included, that every kind of CUDA array can have on every device. */
  private static final int LONGEST_ARRAY_SIDE = 2048;

  private final Description description;
  private final Reach reach;
  private final long[] volume;
  private final List<Operand> operands;
  private final int[] halo = new int[Axes.COUNT];

  Planner(Description description, Reach reach) {
    this.description = description;
    this.reach = reach;
    volume = description.volume();
    operands = description.operands();
    for (Operand operand : operands) {
      for (int axis = 0; axis < Axes.COUNT; axis++) {
        halo[axis] = Math.max(halo[axis], operand.halo().along(axis));
      }
    }
  }

  BrickPlan plan() {
    return withStrips(mostWorkers());
  }

  /** Lets narrow bricks travel together, if the budgets allow it and every worker stays busy. */
  private BrickPlan withStrips(BrickPlan plan) {
    Tiling bricks = plan.strips.bricks();
    int workers = plan.workersPerDevice();
    int narrowest = operands.stream().mapToInt(Operand::elementBytes).min().orElseThrow();
    long forLongRows = Axes.divideRoundingUp(LONG_ROW_BYTES, (long) bricks.side(X) * narrowest);
    long most = Math.min(forLongRows, LARGEST_PREFERRED_BYTES / bytesOf(bricks.brick().elements()));
    for (; most > 1; most /= 2) {
      long inRow = Axes.divideRoundingUp(bricks.count(X), most);
      Strips strips = new Strips(bricks, (int) Axes.divideRoundingUp(bricks.count(X), inRow));
      BrickPlan joined = measure(strips, workers);
      if (fits(joined) && strips.tiling().count() >= (long) STRIPS_PER_WORKER * workers) {
        return joined;
      }
    }
    return plan;
  }

  /** Takes as many workers as fit, unless their bricks would be far smaller than they need be. */
  private BrickPlan mostWorkers() {
    BrickPlan alone = planFor(1);
    checkBudgets(alone);
    for (int workers = description.workersPerDevice; workers > 1; workers--) {
      BrickPlan plan = planFor(workers);
      if (fits(plan) && waste(plan.strips.bricks()) <= 2 * waste(alone.strips.bricks())) {
        return plan;
      }
    }
    return alone;
  }

  /** The best plan that fits, or else the nearest miss. */
  private BrickPlan planFor(int workers) {
    if (description.brickExtent != null) {
      return measure(new Tiling(volume, description.brickExtent), workers);
    }
    BrickPlan plan = measure(largestBricks(), workers);
    BrickPlan lastFit = null;
    while (true) {
      lastFit = fits(plan) ? plan : lastFit;
      Tiling tiling = plan.strips.bricks();
      int axis =
          plan.hostBytes() > description.hostBudget ? outermostCut(tiling) : cheapestCut(tiling);
      if (axis < 0) {
        return lastFit == null ? plan : lastFit;
      }
      Extent half = Axes.withSide(tiling.brick(), axis, (tiling.side(axis) + 1) / 2);
      Tiling finer = new Tiling(volume, half);
      if (fits(plan) && (isSmall(tiling) || waste(finer) > TOLERATED_WASTE)) {
        return plan;
      }
      plan = measure(finer, workers);
    }
  }

  private Tiling largestBricks() {
    boolean hasArrays = operands.stream().anyMatch(Operand::isCudaArray);
    int[] sides = new int[Axes.COUNT];
    for (int axis = 0; axis < Axes.COUNT; axis++) {
      int longest = hasArrays ? Math.max(LONGEST_ARRAY_SIDE - 2 * halo[axis], 64) : LONGEST_SIDE;
      longest = axis == Z ? Math.min(longest, description.is3D ? LONGEST_SIDE / 2 : 1) : longest;
      long count = Axes.divideRoundingUp(volume[axis], longest);
      sides[axis] = (int) Axes.divideRoundingUp(volume[axis], count);
    }
    return new Tiling(volume, Axes.extent(sides));
  }

  /** -1 if the bricks are single elements. */
  private int cheapestCut(Tiling tiling) {
    int cheapest = -1;
    double lowest = Double.POSITIVE_INFINITY;
    for (int axis = 0; axis < Axes.COUNT; axis++) {
      double cost = (2.0 * halo[axis] + CUT_COST[axis]) / tiling.side(axis);
      if (tiling.side(axis) > 1 && cost < lowest) {
        cheapest = axis;
        lowest = cost;
      }
    }
    return cheapest;
  }

  /** Waiting results fill whole layers of bricks, which shrink only down to the halo's width. */
  private int outermostCut(Tiling tiling) {
    for (int axis = Z; axis >= X; axis--) {
      if (tiling.side(axis) > Math.max(1, reach.along(axis))) {
        return axis;
      }
    }
    return -1;
  }

  private boolean isSmall(Tiling tiling) {
    long share = bytesOf(volume[X] * volume[Y] * volume[Z]) / PREFERRED_BRICKS;
    long preferred = Math.max(SMALLEST_PREFERRED_BYTES, Math.min(share, LARGEST_PREFERRED_BYTES));
    return bytesOf(tiling.brick().elements()) <= preferred;
  }

  /** In the operand whose elements are widest. */
  private long bytesOf(long elements) {
    return elements * operands.stream().mapToInt(Operand::elementBytes).max().orElseThrow();
  }

  /** The elements that are read, as a multiple of those in the volume. */
  private double waste(Tiling tiling) {
    double waste = 1;
    for (int axis : new int[] {X, Y, Z}) {
      waste *= 1 + 2.0 * halo[axis] * (double) (tiling.count(axis) - 1) / (double) volume[axis];
    }
    return waste;
  }

  private BrickPlan measure(Tiling tiling, int mostWorkers) {
    return measure(new Strips(tiling, 1), mostWorkers);
  }

  private BrickPlan measure(Strips strips, int mostWorkers) {
    Tiling tiling = strips.bricks();
    int workers = (int) Math.min(mostWorkers, tiling.count());
    long workerBytes = description.workerBytes.applyAsLong(tiling.brick());
    if (workerBytes < 0) {
      throw new IllegalArgumentException(
          "withWorkerBytes gave %d bytes for bricks of %s".formatted(workerBytes, tiling.brick()));
    }
    for (Operand operand : operands) {
      for (Extent extent : BrickBuffer.allocations(operand, tiling, description.padded)) {
        workerBytes = Bytes.plus(workerBytes, operand.bytes(extent));
      }
    }
    if (!strips.areSingleBricks()) {
      for (Operand operand : description.stripOperands()) {
        workerBytes = Bytes.plus(workerBytes, operand.bytes(strips.tiling().brick()));
      }
    }
    long deviceBytes = Bytes.times(workerBytes, workers);
    return new BrickPlan(strips, workers, deviceBytes, hostBytes(strips.tiling(), workers));
  }

  private long hostBytes(Tiling strips, int workers) {
    Output output = description.output;
    long waiting = reach.mostWaiting(strips);
    if (output == null || waiting == 0) {
      return 0;
    }
    long stripBytes = strips.brick().elements() * output.operand().elementBytes();
    return Bytes.times(Math.min(waiting + workers, strips.count()), stripBytes);
  }

  private boolean fits(BrickPlan plan) {
    return plan.deviceBytes() <= description.deviceBudget
        && plan.hostBytes() <= description.hostBudget;
  }

  private void checkBudgets(BrickPlan plan) {
    if (plan.hostBytes() > description.hostBudget) {
      throw new IllegalArgumentException(
          ("the output overwrites an input, so with bricks of %s, %d bytes of results must wait,"
                  + " but the host budget is %d; raise it with withHostBudget, or write elsewhere")
              .formatted(plan.brickExtent(), plan.hostBytes(), description.hostBudget));
    }
    if (plan.deviceBytes() > description.deviceBudget) {
      throw new IllegalArgumentException(
          ("one brick of %s needs %d bytes with its halos and scratch, but the device budget is"
                  + " %d; raise it with withDeviceBudget")
              .formatted(plan.brickExtent(), plan.deviceBytes(), description.deviceBudget));
    }
  }
}
