package dev.cuboid.bricks;

import dev.cuboid.bricks.Description.Range;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Hands strips to workers in order, and combines their bricks' results in that order too, so that a
 * sum of floats is the same in every run. Workers stay within a window of the oldest unfinished
 * strip, which bounds what waits in memory.
 */
final class Schedule<R> {
  static final long NONE = -1;

  private final Description description;
  private final long end;
  private final long brickCount;
  private final long window;
  private final BinaryOperator<R> combine;
  private final Map<Long, List<R>> earlyResults = new HashMap<>();
  private long next;
  private long oldestUnfinished;
  private long finished;
  private @Nullable R result;
  private @Nullable Throwable failure;

  Schedule(
      Description description,
      Range strips,
      long brickCount,
      long window,
      BinaryOperator<R> combine) {
    this.description = description;
    this.brickCount = brickCount;
    this.window = window;
    this.combine = combine;
    next = strips.first();
    oldestUnfinished = strips.first();
    end = strips.end();
  }

  synchronized void begin() {
    description.progress.onProgress(0, brickCount);
  }

  /** The number of the next strip, or {@link #NONE} once the run is over or has failed. */
  synchronized long claim() throws InterruptedException {
    while (failure == null && next < end && next - oldestUnfinished >= window) {
      wait();
    }
    return goesOn() && next < end ? next++ : NONE;
  }

  /** Whether the run has neither failed nor been cancelled. */
  synchronized boolean goesOn() {
    if (failure == null && description.cancelled.getAsBoolean()) {
      fail(
          new CancellationException(
              "cancelled after %d of %d bricks".formatted(finished, brickCount)));
    }
    return failure == null;
  }

  /** Records the results of a strip's bricks. Returns the oldest strip that is not finished. */
  synchronized long finish(long strip, List<R> results) {
    earlyResults.put(strip, results);
    for (; earlyResults.containsKey(oldestUnfinished); oldestUnfinished++) {
      earlyResults.remove(oldestUnfinished).forEach(this::accumulate);
    }
    notifyAll();
    for (int i = 0; i < results.size() && failure == null; i++) {
      description.progress.onProgress(++finished, brickCount);
    }
    return oldestUnfinished;
  }

  private void accumulate(R later) {
    result =
        result == null
            ? later
            : Objects.requireNonNull(combine.apply(result, later), "the combined result");
  }

  /** Stops the run. The first failure is the one that the caller gets. */
  synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    } else if (!failure.equals(cause)) {
      failure.addSuppressed(cause);
    }
    notifyAll();
  }

  synchronized @Nullable Throwable failure() {
    return failure;
  }

  synchronized R result() {
    return Objects.requireNonNull(result);
  }
}
