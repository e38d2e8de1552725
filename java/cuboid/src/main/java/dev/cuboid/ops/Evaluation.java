package dev.cuboid.ops;

import dev.cuboid.ElementType;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.ops.Launches;
import dev.cuboid.internal.ops.Operands;
import dev.cuboid.internal.ops.Operation;
import dev.cuboid.internal.ops.Precision;
import dev.cuboid.internal.ops.RuntimeKernel;
import dev.cuboid.internal.ops.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** A formula of its inputs, value by value. Launches evaluate.cuh. */
record Evaluation(Formula formula) implements Operation {

  /** The kernel for one formula's code, with the types of its inputs and then of its output. */
  private record FormulaKernel(String code, int numbers, List<ElementType> types)
      implements RuntimeKernel {
    @Override
    public String source() {
      return """
      #define REAL %s
      #define TYPES %s
      #define NUMBERS %s
      #define FORMULA %s
      #include "evaluate.cuh"
      """
          .formatted(
              Precision.of(types.toArray(ElementType[]::new)).name().toLowerCase(Locale.ROOT),
              types.stream().map(ElementType::name).collect(Collectors.joining(", ")),
              numbers,
              code);
    }

    @Override
    public String function() {
      return "evaluate";
    }
  }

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
    List<GridView> inputs = operands.inputs();
    GridView out = workspace.target(operands.out());
    GridView[] grids = new GridView[inputs.size() + 1];
    Arrays.setAll(
        grids, i -> i < inputs.size() ? workspace.readElementwise(inputs.get(i), out) : out);
    ElementType[] types = new ElementType[grids.length];
    Arrays.setAll(types, i -> grids[i].type());
    double[] numbers = formula.numbers();
    RuntimeKernel kernel = new FormulaKernel(formula.code(), numbers.length, Arrays.asList(types));
    workspace.launch(kernel, Launches.overRuns(out), grids, numbers);
  }
}
