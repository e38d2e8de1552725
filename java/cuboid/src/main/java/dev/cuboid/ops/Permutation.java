package dev.cuboid.ops;

import static dev.cuboid.ops.Launches.ceilDiv;

import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.LaunchConfig;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Launches permute.cu.
 *
 * @param order the axes of the input that become x, y and z
 */
record Permutation(List<Axis> order) {
  private static final int TILE = 32;
  private static final int TILES_A_BLOCK = 8;
  private static final Extent BLOCK = new Extent(TILE, 4);

  static Permutation of(Axis... given) {
    List<Axis> order = given.length == 2 ? List.of(given[0], given[1], Axis.Z) : List.of(given);
    if (order.size() != 3 || Set.copyOf(order).size() != 3) {
      throw new IllegalArgumentException(
          "the order must name X and Y, or X, Y and Z, once each, but is " + List.of(given));
    }
    return new Permutation(order);
  }

  void apply(Grid in, Grid out) {
    int[] sides = order.stream().mapToInt(axis -> axis.sizeOf(in.extent())).toArray();
    Operands.requireFit(in, out, new Extent(sides[0], sides[1], sides[2]));
    if (in.elementType() != out.elementType()) {
      throw new IllegalArgumentException(
          "cannot permute %s into %s; use convert for that"
              .formatted(in.elementType(), out.elementType()));
    }
    Workspace.write(
        out, (workspace, target) -> launch(workspace, workspace.readApartFrom(in, target), target));
  }

  /** The kernel's u is the output's x, and v and w are its other two axes. */
  private void launch(Workspace workspace, Grid in, Grid out) {
    Axis v = order.get(Axis.Z.index) == Axis.X ? Axis.Z : Axis.Y;
    Axis w = v.secondOther();
    int vSize = v.sizeOf(out.extent());
    int wSize = w.sizeOf(out.extent());
    Extent blocks =
        new Extent(
            Launches.tiles(out.width(), vSize, TILE),
            Math.min(ceilDiv(wSize, TILES_A_BLOCK), Launches.MAX_BLOCKS));
    workspace
        .kernel("permute", "permute")
        .launch(
            LaunchConfig.of(blocks, BLOCK),
            in,
            Stream.of(Axis.X, v, w).mapToLong(axis -> order.get(axis.index).stepIn(in)).toArray(),
            out,
            Stream.of(Axis.X, v, w).mapToLong(axis -> axis.stepIn(out)).toArray(),
            vSize,
            wSize,
            order.get(0) == Axis.X ? 0 : 1);
  }
}
