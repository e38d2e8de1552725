package dev.cuboid.bricks;

import dev.cuboid.Boundary;
import dev.cuboid.Extent;
import dev.cuboid.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link Bricks}, which changes only a fresh copy. */
final class Description {
  static final long MAX_ELEMENTS = 1L << 57;

  record Input(BrickStore store, Operand operand, Boundary boundary) {}

  record Output(BrickStore store, Operand operand) {}

  record Range(long first, long count) {
    long end() {
      return first + count;
    }
  }

  final List<Input> inputs = new ArrayList<>();
  final List<Operand> scratch = new ArrayList<>();
  final boolean is3D;
  @Nullable Output output;
  @Nullable Extent brickExtent;
  @Nullable Range range;
  boolean padded;
  int workersPerDevice = 3;
  long deviceBudget = 2L << 30;
  long hostBudget = 1L << 30;
  ToLongFunction<Extent> workerBytes = brick -> 0;
  Bricks.ProgressListener progress = (done, total) -> {};
  BooleanSupplier cancelled = () -> false;

  Description(boolean is3D) {
    this.is3D = is3D;
  }

  Description copy() {
    Description copy = new Description(is3D);
    copy.inputs.addAll(inputs);
    copy.scratch.addAll(scratch);
    copy.output = output;
    copy.brickExtent = brickExtent;
    copy.range = range;
    copy.padded = padded;
    copy.workersPerDevice = workersPerDevice;
    copy.deviceBudget = deviceBudget;
    copy.hostBudget = hostBudget;
    copy.workerBytes = workerBytes;
    copy.progress = progress;
    copy.cancelled = cancelled;
    return copy;
  }

  /** The inputs, any output, and then the scratch grids. */
  List<Operand> operands() {
    List<Operand> all = new ArrayList<>();
    inputs.forEach(input -> all.add(input.operand()));
    if (output != null) {
      all.add(output.operand());
    }
    all.addAll(scratch);
    return all;
  }

  /** What strips of several bricks look like on the device: the inputs, then any output. */
  List<Operand> stripOperands() {
    List<Operand> all = new ArrayList<>();
    inputs.forEach(input -> all.add(input.operand().as(input.operand().halo(), Storage.PITCHED)));
    if (output != null) {
      all.add(output.operand().as(Halo.NONE, Storage.PITCHED));
    }
    return all;
  }

  /** Whether the output says that it writes into an input during the run. */
  boolean overwrites(Input input) {
    return output != null && output.store().overwrites(input.store());
  }

  /** The sides of the whole, which all the stores must agree on. */
  long[] volume() {
    List<BrickStore> stores = new ArrayList<>(inputs.stream().map(Input::store).toList());
    if (output != null) {
      stores.add(output.store());
    }
    if (stores.isEmpty()) {
      throw new IllegalStateException("a run needs an input or an output");
    }
    long[] sides = Axes.sides(stores.get(0));
    if (Arrays.stream(sides).anyMatch(side -> side < 1)
        || Arrays.stream(sides).reduce(1, Bytes::times) > MAX_ELEMENTS) {
      throw new IllegalArgumentException(
          "a store has from 1 to %d elements, not %s"
              .formatted(MAX_ELEMENTS, Axes.describe(sides)));
    }
    for (BrickStore store : stores) {
      if (!Arrays.equals(sides, Axes.sides(store))) {
        throw new IllegalArgumentException(
            "the inputs and the output must have one size, but there are %s and %s"
                .formatted(Axes.describe(sides), Axes.describe(Axes.sides(store))));
      }
    }
    return sides;
  }
}
