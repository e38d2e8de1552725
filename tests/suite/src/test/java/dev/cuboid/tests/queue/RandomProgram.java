package dev.cuboid.tests.queue;

import static dev.cuboid.tests.queue.OrderModel.DEFAULT_STREAM;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.GpuEvent;
import dev.cuboid.GpuStream;
import dev.cuboid.Kernel;
import dev.cuboid.Scope;
import dev.cuboid.Volume3D;
import dev.cuboid.tests.queue.OrderModel.Cell;
import dev.cuboid.tests.queue.OrderModel.Failure;
import dev.cuboid.tests.support.BrokenData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * One thread's random calls on its own grids and streams and on the default stream, each checked
 * against an {@link OrderModel}. No other thread's work or failure may change what it sees.
 */
final class RandomProgram implements AutoCloseable {
  static final String SOURCE =
      """
      #include <cuboid.cuh>
      extern "C" __global__ void step(cuboid::View3D<int> v, int k) {
        int3 p = cuboid::index3D();
        if (v.contains(p)) v(p) = (int)(3u * v(p) + k);
      }\
      """;

  private static final Extent EXTENT = new Extent(3, 1, 2);
  private static final int LENGTH = 6;
  private static final int POISON = -1;
  private static final int OWN_STREAMS = 3;
  private static final int GRIDS = 3;

  private final Device gpu;
  private final Kernel kernel;
  private final Random random;
  private final int failuresIn100;
  private final OrderModel model = new OrderModel();
  private final List<GpuStream> streams = new ArrayList<>();
  private final List<Item> items = new ArrayList<>();
  private final List<CompletableFuture<?>> futures = new ArrayList<>();
  private final List<Runnable> finalChecks = new ArrayList<>();

  private static final class Item {
    final Cell cell = new Cell();
    Volume3D grid;
    int lastStream = DEFAULT_STREAM;
  }

  RandomProgram(Device gpu, Kernel kernel, long seed, int failuresIn100) {
    this.gpu = gpu;
    this.kernel = kernel;
    this.random = new Random(seed);
    this.failuresIn100 = failuresIn100;
    streams.add(gpu.defaultStream());
    IntStream.range(0, OWN_STREAMS).forEach(i -> streams.add(gpu.newStream()));
    for (int i = 0; i < GRIDS; i++) {
      items.add(new Item());
      items.get(i).grid = Volume3D.builder(gpu, EXTENT).withElementType(ElementType.INT32).build();
    }
  }

  void run(int steps) {
    for (int step = 0; step < steps; step++) {
      takeStep(random.nextInt(streams.size()), items.get(random.nextInt(GRIDS)));
    }
    items.forEach(item -> downloadAndWait(DEFAULT_STREAM, item));
    settle();
    finalChecks.forEach(Runnable::run);
  }

  private void takeStep(int stream, Item item) {
    GpuStream on = streams.get(stream);
    Volume3D view = bring(item, stream);
    int number = random.nextInt(1000);
    switch (random.nextInt(10)) {
      case 0, 1 -> upload(stream, item, number);
      case 2, 3 -> download(stream, item);
      case 4 -> {
        kernel.on(on).launch(EXTENT, view, number);
        model.run(stream, item.cell);
        item.lastStream = stream;
        item.cell.value = 3 * item.cell.value + number;
      }
      case 5 -> {
        view.fill(number);
        model.run(stream, item.cell);
        item.lastStream = stream;
        item.cell.value = number;
      }
      case 6 -> copyThroughScope(stream, item, items.get(random.nextInt(GRIDS)));
      case 7 -> expect(on.whenDone(), model.obstacle(stream, null), () -> {});
      case 8 -> downloadAndWait(stream, item);
      default -> {
        // Synchronizing the default stream is for the whole device, and shows others' failures too.
        if (stream != DEFAULT_STREAM) {
          expectWait(stream, null, on::synchronize);
        }
      }
    }
  }

  /** Orders a stream behind the last work on a grid, as a correct program must. */
  private Volume3D bring(Item item, int stream) {
    int last = item.lastStream;
    if (last != stream && last != DEFAULT_STREAM && stream != DEFAULT_STREAM) {
      try (GpuEvent event = streams.get(last).record()) {
        streams.get(stream).waitFor(event);
      }
      model.waitForEvent(stream, last);
      settleLaterIfFailing(stream);
    }
    // The default stream orders two others only with work of its own, which a step may leave out.
    item.lastStream = stream == DEFAULT_STREAM ? last : stream;
    return item.grid.on(streams.get(stream));
  }

  private void upload(int stream, Item item, int value) {
    boolean isBroken = random.nextInt(100) < failuresIn100;
    Volume3D view = item.grid.on(streams.get(stream));
    CompletableFuture<Void> future =
        isBroken ? view.uploadAsync(BrokenData.ints(3, 2)) : view.uploadAsync(filled(value));
    Failure failure = model.copy(stream, item.cell, false, isBroken);
    if (failure == null) {
      item.cell.value = value;
    }
    expect(future, failure, () -> {});
  }

  private void download(int stream, Item item) {
    int[] result = filled(POISON);
    CompletableFuture<Void> future = item.grid.on(streams.get(stream)).downloadAsync(result);
    Failure failure = model.copy(stream, item.cell, true, false);
    int[] expected = filled(failure == null ? item.cell.value : POISON);
    expect(future, failure, () -> assertArrayEquals(expected, result));
  }

  /** Every thread and stream draws on the same cache, so a block that is lent too early shows. */
  private void copyThroughScope(int stream, Item from, Item to) {
    Volume3D target = bring(to, stream);
    try (Scope scope = gpu.newScope(streams.get(stream))) {
      Volume3D between = scope.like(target);
      from.grid.on(scope.stream()).copyTo(between);
      between.copyTo(target);
    }
    Cell between = new Cell();
    model.run(stream, from.cell, between);
    model.run(stream, between, to.cell);
    settleLaterIfFailing(stream);
    to.cell.value = from.cell.value;
  }

  private void downloadAndWait(int stream, Item item) {
    int[] result = filled(POISON);
    Volume3D view = item.grid.on(streams.get(stream));
    boolean threw = expectWait(stream, item.cell, () -> view.download(result));
    assertArrayEquals(filled(threw ? POISON : item.cell.value), result);
  }

  private boolean expectWait(int stream, Cell read, Runnable wait) {
    settleIfFailing();
    boolean throwsFailure = model.waitOn(stream, read);
    if (throwsFailure) {
      assertThrows(NullPointerException.class, wait::run);
    } else {
      wait.run();
    }
    return throwsFailure;
  }

  /** Joins some futures at once, which shows their failures, and leaves the others unseen. */
  private void expect(CompletableFuture<Void> future, Failure failure, Runnable checkData) {
    futures.add(future);
    finalChecks.add(() -> assertEquals(failure != null, future.isCompletedExceptionally()));
    finalChecks.add(checkData);
    if (random.nextInt(5) > 0) {
      return;
    } else if (failure == null) {
      future.join();
    } else {
      settle();
      assertThrows(CompletionException.class, future::join);
      failure.isShown = true;
    }
  }

  /**
   * Telling the owner ends a failure, and whether a task on an unordered stream has met it by then
   * is a matter of timing. So the program lets its tasks finish first.
   */
  private void settleIfFailing() {
    if (model.hasFailures()) {
      settle();
    }
  }

  /** Has {@link #settle} also wait for a stream's work that has no future. */
  private void settleLaterIfFailing(int stream) {
    if (model.hasFailures()) {
      futures.add(streams.get(stream).whenDone());
    }
  }

  private void settle() {
    for (CompletableFuture<?> future : futures) {
      while (!future.isDone()) {
        LockSupport.parkNanos(50_000);
      }
    }
    futures.clear();
  }

  private static int[] filled(int value) {
    int[] values = new int[LENGTH];
    Arrays.fill(values, value);
    return values;
  }

  @Override
  public void close() {
    items.forEach(item -> item.grid.close());
    streams.forEach(GpuStream::close);
  }
}
