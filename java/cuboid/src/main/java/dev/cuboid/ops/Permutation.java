package dev.cuboid.ops;

import static dev.cuboid.internal.kernels.PermuteCu.TILE;

import dev.cuboid.Extent;
import dev.cuboid.LaunchConfig;
import dev.cuboid.internal.LaunchLimits;
import dev.cuboid.internal.kernels.PermuteCu;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.ops.Launches;
import dev.cuboid.internal.ops.Operands;
import dev.cuboid.internal.ops.Operation;
import dev.cuboid.internal.ops.Workspace;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reorders the axes. Launches permute.cu.
 *
 * @param order the axes of the input that become x, y and z
 */
record Permutation(List<Axis> order) implements Operation {
  private static final int TILES_A_BLOCK = 8;
  private static final Extent BLOCK = new Extent(TILE, PermuteCu.WARPS);

  static Permutation of(Axis... given) {
    List<Axis> order = given.length == 2 ? List.of(given[0], given[1], Axis.Z) : List.of(given);
    if (order.size() != 3 || Set.copyOf(order).size() != 3) {
      throw new IllegalArgumentException(
          "the order must name X and Y, or X, Y and Z, once each, but is " + List.of(given));
    }
    return new Permutation(order);
  }

  @Override
  public void check(Operands operands) {
    GridView in = operands.in();
    int[] sides = order.stream().mapToInt(axis -> axis.sizeOf(in.extent())).toArray();
    operands.requireResult(new Extent(sides[0], sides[1], sides[2]));
    if (in.type() != operands.out().type()) {
      throw new IllegalArgumentException(
          "cannot permute %s into %s; use convert for that"
              .formatted(in.type(), operands.out().type()));
    }
  }

  @Override
  public Optional<Margin> halo() {
    return Optional.empty();
  }

  /** The kernel's u is the output's x, and v and w are its other two axes. */
  @Override
  public void run(Workspace workspace, Operands operands) {
    GridView out = workspace.target(operands.out());
    GridView in = workspace.readApartFrom(operands.in(), out);
    Axis v = order.get(Axis.Z.index) == Axis.X ? Axis.Z : Axis.Y;
    Axis w = v.secondOther();
    int vSize = v.sizeOf(out.extent());
    int wSize = w.sizeOf(out.extent());
    Extent blocks =
        new Extent(
            Launches.tiles(out.extent().width(), vSize, TILE),
            Math.min(Launches.ceilDiv(wSize, TILES_A_BLOCK), LaunchLimits.MOST_BLOCKS_YZ));
    workspace.launch(
        PermuteCu.permute(in.format().bytes(), order.get(0) != Axis.X),
        LaunchConfig.of(blocks, BLOCK),
        in,
        Stream.of(Axis.X, v, w).mapToLong(axis -> order.get(axis.index).stepIn(in)).toArray(),
        out,
        Stream.of(Axis.X, v, w).mapToLong(axis -> axis.stepIn(out)).toArray(),
        vSize,
        wSize);
  }
}
