package dev.cuboid.ops;

import static dev.cuboid.ops.Launches.typeOf;
import static java.util.stream.Collectors.joining;

import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.LaunchConfig;
import java.util.List;
import java.util.stream.Stream;

/** Launches convert.cu and evaluate.cuh. */
final class Elementwise {
  private static final Extent BLOCK = new Extent(Launches.WARP, 8);
  private static final int RUN = 4;

  private Elementwise() {}

  static void convert(Grid in, Grid out, double scale, double offset) {
    Operands.requireAlike(in, out);
    Workspace.write(
        out,
        (workspace, target) -> {
          Grid source = workspace.readElementwise(in, target);
          workspace
              .kernel("convert", "convert")
              .launch(over(out), source, typeOf(in), target, typeOf(out), scale, offset);
        });
  }

  static void evaluate(List<Grid> inputs, Grid out, Formula formula) {
    List<Grid> operands = Stream.concat(inputs.stream(), Stream.of(out)).toList();
    operands.forEach(operand -> Operands.requireAlike(operand, out));
    String types = operands.stream().map(grid -> grid.elementType().name()).collect(joining(", "));
    String definitions =
        """
        #define REAL %s
        #define TYPES %s
        #define NUMBERS %s
        #define FORMULA %s
        """
            .formatted(
                Precision.of(operands).cudaName, types, formula.numbers().length, formula.code());
    Workspace.write(
        out,
        (workspace, target) -> {
          Stream<Grid> sources = inputs.stream().map(in -> workspace.readElementwise(in, target));
          Grid[] grids = Stream.concat(sources, Stream.of(target)).toArray(Grid[]::new);
          workspace
              .kernels
              .formula(definitions)
              .on(out.stream())
              .launch(over(out), grids, formula.numbers());
        });
  }

  private static LaunchConfig over(Grid out) {
    return Launches.overRows(Launches.valuesOf(out), BLOCK, RUN);
  }
}
