package dev.cuboid.bricks;

import dev.cuboid.Grid;
import dev.cuboid.bricks.Brick.Views;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One worker's device memory, and the steps from a strip of the inputs to one of the output. */
final class Workbench<G extends Grid> {
  private final Class<G> kind;
  private final BrickWorker worker;
  private final boolean cutsStrips;
  private final boolean hasOutput;
  private final int inputCount;
  private final List<InputLoader> loaders = new ArrayList<>();

  /** In the order of {@link Description#operands}. */
  private final List<BrickBuffer> bricks = new ArrayList<>();

  /** In the same order. They are the bricks' own buffers if a strip is one brick. */
  private final List<BrickBuffer> strips = new ArrayList<>();

  Workbench(
      Class<G> kind,
      Description description,
      Strips layout,
      List<OpenInput> inputs,
      BrickWorker worker) {
    this.kind = kind;
    this.worker = worker;
    cutsStrips = !layout.areSingleBricks();
    hasOutput = description.output != null;
    inputCount = description.inputs.size();
    for (Operand operand : description.operands()) {
      bricks.add(new BrickBuffer(operand, layout.bricks(), description.padded, worker));
    }
    if (cutsStrips) {
      for (Operand operand : description.stripOperands()) {
        strips.add(new BrickBuffer(operand, layout.tiling(), false, worker));
      }
    } else {
      strips.addAll(bricks);
    }
    for (int i = 0; i < inputCount; i++) {
      loaders.add(
          new InputLoader(
              description.inputs.get(i), inputs.get(i), layout.tiling(), strips.get(i)));
    }
  }

  /** Brings what the stores hold of a strip and its halo across the bus. */
  void read(Place strip) throws IOException {
    for (InputLoader loader : loaders) {
      loader.read(strip);
    }
  }

  /** Makes the rest of the halo, of the strip that was read last. */
  void extend(Place strip) {
    for (InputLoader loader : loaders) {
      loader.extend(strip);
    }
  }

  /** Works on one brick of the strip that was read last. */
  <R> R apply(BrickReduction<G, R> function, Place strip, Place place) throws Exception {
    int x = (int) (place.x() - strip.x());
    for (int i = 0; cutsStrips && i < inputCount; i++) {
      Grid input = bricks.get(i).prepare(place);
      strips.get(i).viewsFor(strip).withHalo().region(x, 0, 0, input.extent()).copyTo(input);
    }
    if (hasOutput) {
      bricks.get(inputCount).fill(place, 0);
    }
    List<Views> views = bricks.stream().map(buffer -> buffer.viewsFor(place)).toList();
    Brick<G> brick =
        new Brick<>(
            kind,
            place,
            worker.stream(),
            views.subList(0, inputCount),
            hasOutput ? views.get(inputCount) : null,
            views.subList(hasOutput ? inputCount + 1 : inputCount, views.size()));
    R result = function.apply(brick);
    if (cutsStrips && hasOutput) {
      brick.output().copyTo(output(strip).region(x, 0, 0, place.extent()));
    }
    // So that a kernel's fault is reported for this brick.
    worker.stream().synchronize();
    return result;
  }

  Grid output(Place strip) {
    return strips.get(inputCount).viewsFor(strip).interior();
  }
}
