package dev.cuboid.ops;

import static dev.cuboid.internal.ops.Launches.typeOf;

import dev.cuboid.Extent;
import dev.cuboid.LaunchConfig;
import dev.cuboid.internal.kernels.ConvertCu;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.ops.Launches;
import dev.cuboid.internal.ops.Operands;
import dev.cuboid.internal.ops.Operation;
import dev.cuboid.internal.ops.Workspace;
import java.util.Optional;

/** {@code out = in * scale + offset}. Launches convert.cu. */
record Conversion(double scale, double offset) implements Operation {
  /** Unlike adding 0, adding -0 changes no value. */
  static final Conversion PLAIN = new Conversion(1, -0.0);

  private static final Extent BLOCK = new Extent(Launches.WARP, 8);

  @Override
  public void check(Operands operands) {
    operands.requireAlike();
  }

  @Override
  public Optional<Margin> halo() {
    return Optional.of(Margin.NONE);
  }

  @Override
  public void run(Workspace workspace, Operands operands) {
    GridView out = workspace.target(operands.out());
    launch(workspace, workspace.readElementwise(operands.in(), out), out);
  }

  /** For grids that the workspace has given. */
  void launch(Workspace workspace, GridView in, GridView out) {
    if (scale == 1 && offset == 0 && isLong(in) && isLong(out)) {
      LaunchConfig config = Launches.overRows(Launches.valuesOf(out), BLOCK, 1);
      workspace.launch(ConvertCu.convertExactly(typeOf(in), typeOf(out)), config, in, out);
    } else {
      workspace.launch(
          ConvertCu.convert(typeOf(in), typeOf(out)),
          Launches.overRuns(out),
          in,
          out,
          scale,
          offset);
    }
  }

  private static boolean isLong(GridView grid) {
    return grid.type().javaType() == long.class;
  }
}
