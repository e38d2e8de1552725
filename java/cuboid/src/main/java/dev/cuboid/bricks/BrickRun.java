package dev.cuboid.bricks;

import dev.cuboid.Device;
import dev.cuboid.Grid;
import dev.cuboid.bricks.Description.Range;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run. Each worker is a thread that takes a strip through upload, work and download with
 * blocking calls, so the steps of different strips overlap.
 *
 * <p>The caller's thread opens the readers and the writers, starts the workers, and waits for them.
 * Then it closes the readers, commits the outputs if nothing has failed, and closes the writers.
 *
 * <p>Any of those steps may run the user's code, which may throw any {@code Throwable}, or wait for
 * another thread. So no lock is held around it, and whatever it throws is noted in {@link
 * RunFailures} and stops the {@link Schedule}. From there to the last close hook nothing here
 * allocates, because the failure may be that the heap is full.
 */
final class BrickRun<G extends Grid, R> {
  private final Class<G> kind;
  private final Description description;
  private final List<Device> devices;
  private final BrickWorker.Setup<? extends BrickReduction<G, R>> setup;
  private final List<Reach> reaches;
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
  private final List<Results> outputs = new ArrayList<>();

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
    plan = Planner.planOn(devices, description);
    reaches = description.outputs.stream().map(output -> new Reach(description, output)).toList();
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
    for (RunOutput output : description.outputs) {
      if (isPart && output.store() instanceof FileStore) {
        throw new IllegalArgumentException(
            "a range of bricks cannot replace %s, whose other bricks would be lost"
                .formatted(output.store()));
      }
    }
    if (isPart && plan.hostBytes() > 0) {
      throw new IllegalArgumentException(
          "a range of bricks cannot overwrite an input whose halo the other bricks need");
    }
    return wanted;
  }

  /** The plan has room for the results of one device's workers; the budget may hold more. */
  private long window() {
    if (plan.hostBytes() == 0) {
      return (long) description.leadPerWorker * workerCount;
    }
    long underWay = workerCount;
    while (waitingBytes(underWay) > description.hostBudget) {
      underWay--;
    }
    return underWay;
  }

  private long waitingBytes(long stripsUnderWay) {
    return reaches.stream()
        .map(reach -> reach.waitingBytes(plan.strips.tiling(), stripsUnderWay))
        .reduce(0L, Bytes::plus);
  }

  R run() {
    CancellationException interruption =
        new CancellationException("the calling thread was interrupted");
    if (Thread.currentThread().isInterrupted()) {
      throw interruption;
    }
    try {
      openOutputs();
      schedule.begin();
      openInputs();
      if (failures.isEmpty()) {
        runWorkers(interruption);
      }
    } catch (Throwable failure) {
      fail(null, failure);
    }
    for (int i = 0; i < inputs.size(); i++) {
      inputs.get(i).close(failOutsideBricks);
    }
    for (int i = 0; i < outputs.size(); i++) {
      commitAndClose(outputs.get(i));
    }
    failures.throwIfAny();
    return schedule.result();
  }

  private void openOutputs() throws IOException {
    for (int i = 0; i < reaches.size(); i++) {
      outputs.add(new Results(description.outputs.get(i), plan.strips.tiling(), reaches.get(i)));
      outputs.get(i).reserve(devices.get(0), window);
    }
  }

  /** An input that cannot be opened is a failure to read the first brick. */
  private void openInputs() {
    Place first = plan.strips.bricks().place(range.first());
    long spareBytes = description.hostBudget - waitingBytes(window);
    long budgetOfACache = spareBytes / Math.max(1, inputsWithChunks());
    try {
      for (RunInput input : description.inputs) {
        OpenInput opened = new OpenInput(input);
        inputs.add(opened);
        opened.keepSharedChunks(
            plan.strips.tiling(), budgetOfACache, description.overwrites(input), runsAllBricks());
        if (!mayBeWrittenByThisRun(input)) {
          opened.watch();
        }
      }
    } catch (Throwable failure) {
      fail(first, failure);
    }
  }

  private long inputsWithChunks() {
    return description.inputs.stream()
        .filter(input -> input.store().chunkExtent().isPresent())
        .count();
  }

  /**
   * A store of the user's may write into a file that the run reads, and its writes cannot be told
   * from a stranger's. It need not declare that for a raw file that is read with no halo, and
   * cannot declare the writes of the other processes that share a run.
   */
  private boolean mayBeWrittenByThisRun(RunInput input) {
    boolean hasUsersOutput =
        description.outputs.stream().anyMatch(output -> !(output.store() instanceof SizedStore));
    boolean isPlainFile =
        input.store() instanceof FileStore && input.reach().equals(Optional.of(Halo.NONE));
    return description.overwrites(input) || (hasUsersOutput && (isPlainFile || !runsAllBricks()));
  }

  private boolean runsAllBricks() {
    return range.count() == plan.brickCount();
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
    // Reading chunks is mostly decoding, during which the bus is free, so that takes no turns.
    int uploaders = inputsWithChunks() > 0 ? workerCount : (plan.workersPerDevice() + 1) / 2;
    List<Crew> crews = new ArrayList<>();
    for (int i = 0; i < devices.size(); i++) {
      Device device = devices.get(i);
      int workers = (int) Axes.divideRoundingUp(Math.max(0, workerCount - i), devices.size());
      crews.add(new Crew(device, new Semaphore(uploaders, true), new GridStacks(device, workers)));
    }
    Thread[] threads = new Thread[workerCount];
    for (int i = 0; i < workerCount; i++) {
      WorkerLoop loop = new WorkerLoop(crews.get(i % crews.size()), i / crews.size());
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
    for (int i = 0; i < crews.size(); i++) {
      crews.get(i).stacks().close(failOutsideBricks);
    }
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
    for (int i = 0; i < outputs.size(); i++) {
      outputs.get(i).abandon();
    }
  }

  /** Whether a frame is the outermost of Cuboid's on a worker's stack. */
  static boolean isStartOfWorker(StackTraceElement frame) {
    return frame.getClassName().equals(BrickRun.WorkerLoop.class.getName());
  }

  /** What the workers of one device share. */
  private record Crew(Device device, Semaphore uploadTurns, GridStacks stacks) {}

  /** What one worker's thread does. */
  private final class WorkerLoop implements Runnable {
    private final Crew crew;
    private final int numberInCrew;

    /** The brick or strip that a failure would now belong to. */
    private @Nullable Place current;

    WorkerLoop(Crew crew, int numberInCrew) {
      this.crew = crew;
      this.numberInCrew = numberInCrew;
    }

    @Override
    public void run() {
      BrickWorker worker = null;
      boolean isSetUp = false;
      try {
        long share = description.deviceBudget / plan.workersPerDevice();
        worker =
            new BrickWorker(crew.device(), crew.stacks(), numberInCrew, plan.brickExtent(), share);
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
      crew.uploadTurns().acquireUninterruptibly();
      try {
        long index = schedule.claim();
        if (index != Schedule.NONE) {
          current = Strips.join(plan.strips.bricksOf(index, range));
          bench.read(current);
        }
        return index;
      } finally {
        crew.uploadTurns().release();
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
      for (int i = 0; i < outputs.size(); i++) {
        outputs.get(i).put(strip, bench.output(i, strip));
      }
      current = null;
      long oldestUnfinished = schedule.finish(index, brickResults);
      for (int i = 0; i < outputs.size(); i++) {
        for (Results.Waiting due; (due = outputs.get(i).takeDue(oldestUnfinished)) != null; ) {
          current = due.place();
          outputs.get(i).write(due, bench.output(i, strip));
          current = null;
        }
      }
    }
  }
}
