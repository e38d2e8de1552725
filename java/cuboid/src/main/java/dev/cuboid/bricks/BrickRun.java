package dev.cuboid.bricks;

import dev.cuboid.Device;
import dev.cuboid.Grid;
import dev.cuboid.bricks.Description.Output;
import dev.cuboid.bricks.Description.Range;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One run. Each worker is a thread that takes a strip through upload, work and download with
 * blocking calls, so the steps of different strips overlap.
 */
final class BrickRun<G extends Grid, R> {
  /** The strips that each worker may get ahead of a slow one, unless their results take room. */
  private static final int LEAD_PER_WORKER = 4;

  /** The first phase of {@link #meeting}. */
  private static final int SETTING_UP = 0;

  private final Class<G> kind;
  private final Description description;
  private final List<Device> devices;
  private final BrickWorker.Setup<? extends BrickReduction<G, R>> setup;
  private final Reach reach;
  private final BrickPlan plan;
  private final Range range;
  private final int workerCount;
  private final long window;
  private final Schedule<R> schedule;

  /** Its first phase ends when every worker is set up, and its second when all are done. */
  private final Phaser meeting = new Phaser(1);

  private @Nullable Results results;

  BrickRun(
      Class<G> kind,
      Description description,
      List<Device> devices,
      BrickWorker.Setup<? extends BrickReduction<G, R>> setup,
      BinaryOperator<R> combine) {
    if (devices.isEmpty()
        || devices.stream().map(Device::ordinal).distinct().count() < devices.size()) {
      throw new IllegalArgumentException(
          "a run needs different devices, and at least one: " + devices);
    }
    this.kind = kind;
    this.description = description;
    this.devices = devices;
    this.setup = setup;
    reach = new Reach(description);
    plan = new Planner(description, reach).plan();
    range = checkedRange();
    Range strips = plan.strips.covering(range);
    workerCount = (int) Math.min((long) plan.workersPerDevice() * devices.size(), strips.count());
    window = window();
    schedule = new Schedule<>(description, strips, range.count(), window, combine);
  }

  private Range checkedRange() {
    Range wanted = description.range;
    if (wanted == null) {
      return new Range(0, plan.brickCount());
    }
    if (wanted.end() > plan.brickCount()) {
      throw new IndexOutOfBoundsException(
          "the range of bricks from %d to %d is not within the plan's %d"
              .formatted(wanted.first(), wanted.end(), plan.brickCount()));
    }
    boolean isPart = wanted.count() < plan.brickCount();
    if (isPart && description.output != null && description.output.store() instanceof FileStore) {
      throw new IllegalArgumentException(
          "a range of bricks cannot replace %s, whose other bricks would be lost"
              .formatted(description.output.store()));
    }
    if (isPart && plan.hostBytes() > 0) {
      throw new IllegalArgumentException(
          "a range of bricks cannot overwrite an input whose halo the other bricks need");
    }
    return wanted;
  }

  /** The plan has room for the results of one device's workers; the budget may hold more. */
  private long window() {
    Output output = description.output;
    if (output == null || plan.hostBytes() == 0) {
      return (long) LEAD_PER_WORKER * workerCount;
    }
    long stripBytes = plan.strips.tiling().brick().elements() * output.operand().elementBytes();
    long spare = (description.hostBudget - plan.hostBytes()) / stripBytes;
    return Math.min(workerCount, plan.workersPerDevice() + spare);
  }

  R run() {
    if (Thread.currentThread().isInterrupted()) {
      throw interrupted();
    }
    Output output = description.output;
    try (Results opened =
        output == null ? null : new Results(output, plan.strips.tiling(), reach)) {
      results = opened;
      schedule.begin();
      if (opened != null) {
        opened.reserve(devices.get(0), window);
      }
      runWorkers();
      rethrowFailure();
      if (opened != null) {
        opened.commit();
      }
      return schedule.result();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void runWorkers() {
    // If all uploaded at once they would stay in step, and use one direction of the bus at a time.
    // One alone would leave the bus idle between its bricks.
    int uploaders = (plan.workersPerDevice() + 1) / 2;
    List<Semaphore> uploads =
        devices.stream().map(device -> new Semaphore(uploaders, true)).toList();
    Thread[] threads = new Thread[workerCount];
    for (int i = 0; i < workerCount; i++) {
      int device = i % devices.size();
      threads[i] =
          new Thread(() -> work(devices.get(device), uploads.get(device)), "cuboid-bricks-" + i);
      threads[i].setDaemon(true);
      meeting.register();
      try {
        threads[i].start();
      } catch (OutOfMemoryError noThread) {
        fail(noThread);
        meeting.arriveAndDeregister();
      }
    }
    meeting.arriveAndDeregister();
    join(threads);
  }

  /** Waits even when interrupted, so that nothing touches the caller's data after the return. */
  private void join(Thread[] threads) {
    boolean wasInterrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException interruption) {
          wasInterrupted = true;
          fail(interrupted());
        }
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    } else if (Thread.currentThread().isInterrupted()) {
      fail(interrupted());
    }
  }

  private void work(Device device, Semaphore uploads) {
    BrickWorker worker = null;
    boolean hasArrived = false;
    try {
      long share = description.deviceBudget / plan.workersPerDevice();
      worker = new BrickWorker(device, plan.brickExtent(), share);
      Workbench<G> bench = new Workbench<>(kind, description, plan.strips, worker);
      BrickReduction<G, R> function = Objects.requireNonNull(setup.setUp(worker), "the function");
      hasArrived = true;
      meeting.arrive();
      for (long index; (index = schedule.claim()) != Schedule.NONE; ) {
        process(index, bench, function, uploads);
      }
    } catch (Exception | Error failure) {
      fail(failure);
    }
    if (!hasArrived) {
      meeting.arrive();
    }
    meeting.awaitAdvance(SETTING_UP);
    // Freeing waits for the whole device, so nobody does it while others work.
    meeting.arriveAndAwaitAdvance();
    if (worker != null) {
      worker.close(this::fail);
    }
  }

  private void process(
      long index, Workbench<G> bench, BrickReduction<G, R> function, Semaphore uploads) {
    List<Place> bricks = plan.strips.bricksOf(index, range);
    Place strip = Strips.join(bricks);
    List<R> brickResults = new ArrayList<>();
    Place current = strip;
    try {
      bench.load(strip, uploads);
      meeting.awaitAdvance(SETTING_UP);
      for (Place brick : bricks) {
        if (!schedule.goesOn()) {
          return;
        }
        current = brick;
        brickResults.add(
            Objects.requireNonNull(bench.apply(function, strip, brick), "the brick's result"));
      }
      current = strip;
      if (results != null) {
        results.put(strip, bench.output(strip));
      }
    } catch (Exception | Error failure) {
      throw new BrickException(current, failure);
    }
    long oldestUnfinished = schedule.finish(index, brickResults);
    if (results != null) {
      results.writeThoseBefore(oldestUnfinished, bench.output(strip));
    }
  }

  private void fail(Throwable failure) {
    schedule.fail(failure);
    if (results != null) {
      results.abandon();
    }
  }

  private void rethrowFailure() throws IOException {
    Throwable failure = schedule.failure();
    if (failure instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof IOException io) {
      throw io;
    } else if (failure != null) {
      throw new IllegalStateException("a worker failed: " + failure, failure);
    }
  }

  private static CancellationException interrupted() {
    return new CancellationException("the calling thread was interrupted");
  }
}
