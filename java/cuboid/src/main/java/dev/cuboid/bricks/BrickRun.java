package dev.cuboid.bricks;

import dev.cuboid.Device;
import dev.cuboid.Grid;
import dev.cuboid.bricks.Description.Input;
import dev.cuboid.bricks.Description.Output;
import dev.cuboid.bricks.Description.Range;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run. Each worker is a thread that takes a strip through upload, work and download with
 * blocking calls, so the steps of different strips overlap.
 *
 * <p>The caller's thread opens the readers and the writer, starts the workers, and waits for them.
 * Then it closes the readers, commits the output if nothing has failed, and closes the writer.
 *
 * <p>Any of those steps may run the user's code, which may throw any {@code Throwable}, or wait for
 * another thread. So no lock is held around it, and whatever it throws is noted in {@link
 * RunFailures} and stops the {@link Schedule}. From there to the last close hook nothing here
 * allocates, because the failure may be that the heap is full.
 */
final class BrickRun<G extends Grid, R> {
  /** The strips that each worker may get ahead of a slow one, unless their results take room. */
  private static final int LEAD_PER_WORKER = 4;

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
  private final Meeting allSetUp;
  private final Meeting allDone;
  private final RunFailures failures = new RunFailures();

  @SuppressWarnings(
      "UnnecessaryLambda") // It is made now, as the heap may be full when it is needed.
  private final Consumer<Throwable> failOutsideBricks = failure -> fail(null, failure);

  private final List<OpenInput> inputs = new ArrayList<>();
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
    allSetUp = new Meeting(workerCount);
    allDone = new Meeting(workerCount);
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
    CancellationException interruption =
        new CancellationException("the calling thread was interrupted");
    if (Thread.currentThread().isInterrupted()) {
      throw interruption;
    }
    try {
      openOutput();
      schedule.begin();
      openInputs();
      if (failures.isEmpty()) {
        runWorkers(interruption);
      }
    } catch (Throwable failure) {
      fail(null, failure);
    }
    for (int i = 0; i < inputs.size(); i++) {
      BrickWorker.close(inputs.get(i), failOutsideBricks);
    }
    if (results != null) {
      commitAndClose(results);
    }
    failures.throwIfAny();
    return schedule.result();
  }

  private void openOutput() throws IOException {
    if (description.output != null) {
      results = new Results(description.output, plan.strips.tiling(), reach);
      results.reserve(devices.get(0), window);
    }
  }

  /** An input that cannot be opened is a failure to read the first brick. */
  private void openInputs() {
    Place first = plan.strips.bricks().place(range.first());
    try {
      for (Input input : description.inputs) {
        OpenInput opened = new OpenInput(input.store());
        inputs.add(opened);
        if (!mayBeWrittenByThisRun(input)) {
          opened.watch();
        }
      }
    } catch (Throwable failure) {
      fail(first, failure);
    }
  }

  /**
   * Processes that share a run may all write into the file that they read, through a store of the
   * user's. Their writes cannot be told from a stranger's.
   */
  private boolean mayBeWrittenByThisRun(Input input) {
    Output output = description.output;
    boolean hasUsersOutput = output != null && !(output.store() instanceof SizedStore);
    return description.overwrites(input) || (hasUsersOutput && range.count() < plan.brickCount());
  }

  private void commitAndClose(Results output) {
    try {
      if (failures.isEmpty()) {
        output.commit();
      }
    } catch (Throwable failure) {
      fail(null, failure);
    }
    output.close(failOutsideBricks);
  }

  private void runWorkers(CancellationException interruption) {
    // If all uploaded at once they would stay in step, and use one direction of the bus at a time.
    // One alone would leave the bus idle between its bricks.
    int uploaders = (plan.workersPerDevice() + 1) / 2;
    List<Semaphore> uploadTurns =
        devices.stream().map(device -> new Semaphore(uploaders, true)).toList();
    Thread[] threads = new Thread[workerCount];
    for (int i = 0; i < workerCount; i++) {
      int device = i % devices.size();
      WorkerLoop loop = new WorkerLoop(devices.get(device), uploadTurns.get(device));
      threads[i] = new Thread(loop, "cuboid-bricks-" + i);
      threads[i].setDaemon(true);
    }
    for (Thread thread : threads) {
      try {
        thread.start();
      } catch (Throwable noThread) {
        fail(null, noThread);
        allSetUp.arrive();
        allDone.arrive();
      }
    }
    join(threads, interruption);
  }

  /** Waits even when interrupted, so that nothing touches the caller's data after the return. */
  private void join(Thread[] threads, CancellationException interruption) {
    boolean wasInterrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException | OutOfMemoryError interruptOrNoRoomForIt) {
          wasInterrupted = true;
          fail(null, interruption);
        }
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    } else if (Thread.currentThread().isInterrupted()) {
      fail(null, interruption);
    }
  }

  private void fail(@Nullable Place place, Throwable failure) {
    failures.add(place, failure);
    schedule.stop();
    if (results != null) {
      results.abandon();
    }
  }

  /** Whether a frame is the outermost of Cuboid's on a worker's stack. */
  static boolean isStartOfWorker(StackTraceElement frame) {
    return frame.getClassName().equals(BrickRun.WorkerLoop.class.getName());
  }

  /** What one worker's thread does. */
  private final class WorkerLoop implements Runnable {
    private final Device device;
    private final Semaphore uploadTurns;

    /** The brick or strip that a failure would now belong to. */
    private @Nullable Place current;

    WorkerLoop(Device device, Semaphore uploadTurns) {
      this.device = device;
      this.uploadTurns = uploadTurns;
    }

    @Override
    public void run() {
      BrickWorker worker = null;
      boolean isSetUp = false;
      try {
        long share = description.deviceBudget / plan.workersPerDevice();
        worker = new BrickWorker(device, plan.brickExtent(), share);
        Workbench<G> bench = new Workbench<>(kind, description, plan.strips, inputs, worker);
        BrickReduction<G, R> function = Objects.requireNonNull(setup.setUp(worker), "the function");
        isSetUp = true;
        allSetUp.arrive();
        for (long index; (index = claimAndRead(bench)) != Schedule.NONE; ) {
          process(index, bench, function);
        }
      } catch (Throwable failure) {
        fail(current, failure);
      }
      if (!isSetUp) {
        allSetUp.arrive();
      }
      // Freeing waits for the whole device, so nobody does it while others work.
      allDone.arrive();
      allDone.awaitAll();
      if (worker != null) {
        worker.close(failOutsideBricks);
      }
    }

    /**
     * The turn to upload comes before the strip. A store may make a read wait for an earlier one,
     * and the worker of that earlier strip must not be left waiting for the later one's turn.
     */
    private long claimAndRead(Workbench<G> bench) throws IOException, InterruptedException {
      if (!schedule.goesOn()) {
        return Schedule.NONE;
      }
      uploadTurns.acquireUninterruptibly();
      try {
        long index = schedule.claim();
        if (index != Schedule.NONE) {
          current = Strips.join(plan.strips.bricksOf(index, range));
          bench.read(current);
        }
        return index;
      } finally {
        uploadTurns.release();
      }
    }

    private void process(long index, Workbench<G> bench, BrickReduction<G, R> function)
        throws Exception {
      List<Place> bricks = plan.strips.bricksOf(index, range);
      Place strip = Strips.join(bricks);
      bench.extend(strip);
      allSetUp.awaitAll();
      List<R> brickResults = new ArrayList<>();
      for (Place brick : bricks) {
        current = null;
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
      current = null;
      long oldestUnfinished = schedule.finish(index, brickResults);
      for (Results.Waiting due;
          results != null && (due = results.takeDue(oldestUnfinished)) != null; ) {
        current = due.place();
        results.write(due, bench.output(strip));
        current = null;
      }
    }
  }
}
