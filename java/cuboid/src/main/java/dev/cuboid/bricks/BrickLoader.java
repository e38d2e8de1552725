package dev.cuboid.bricks;

import dev.cuboid.Grid;
import dev.cuboid.bricks.Brick.Views;
import dev.cuboid.bricks.Description.Input;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** One worker's device memory, and the step that makes a {@link Brick} of it. */
final class BrickLoader<G extends Grid> {
  private final Class<G> kind;
  private final BrickWorker worker;
  private final Semaphore uploads;
  private final List<InputLoader> inputs = new ArrayList<>();
  private final List<BrickBuffer> scratch = new ArrayList<>();
  private final @Nullable BrickBuffer output;

  BrickLoader(
      Class<G> kind,
      Description description,
      Tiling tiling,
      BrickWorker worker,
      Semaphore uploads) {
    this.kind = kind;
    this.worker = worker;
    this.uploads = uploads;
    for (Input input : description.inputs) {
      BrickBuffer buffer = new BrickBuffer(input.operand(), description, tiling, worker);
      inputs.add(new InputLoader(input, tiling, buffer));
    }
    for (Operand operand : description.scratch) {
      scratch.add(new BrickBuffer(operand, description, tiling, worker));
    }
    output =
        description.output == null
            ? null
            : new BrickBuffer(description.output.operand(), description, tiling, worker);
  }

  Brick<G> load(Place place) throws IOException, InterruptedException {
    List<Views> loaded = new ArrayList<>();
    uploads.acquire();
    try {
      for (InputLoader input : inputs) {
        loaded.add(input.load(place));
      }
    } finally {
      uploads.release();
    }
    if (output != null) {
      output.fill(place, 0);
    }
    return new Brick<>(
        kind,
        place,
        worker.stream(),
        loaded,
        output == null ? null : output.viewsFor(place),
        scratch.stream().map(buffer -> buffer.viewsFor(place)).toList());
  }
}
