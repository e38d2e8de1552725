package dev.cuboid.bricks;

import dev.cuboid.bricks.Description.Range;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Hands bricks to workers in order, and combines their results in that order too, so that a sum of
 * floats is the same in every run. Workers stay within a window of the oldest unfinished brick,
 * which bounds what waits in memory.
 */
final class Schedule<R> {
  static final long NONE = -1;

  private final Description description;
  private final Range range;
  private final long window;
  private final BinaryOperator<R> combine;
  private final Map<Long, R> earlyResults = new HashMap<>();
  private long next;
  private long oldestUnfinished;
  private long finished;
  private @Nullable R result;
  private @Nullable Throwable failure;

  Schedule(Description description, Range range, long window, BinaryOperator<R> combine) {
    this.description = description;
    this.range = range;
    this.window = window;
    this.combine = combine;
    next = range.first();
    oldestUnfinished = range.first();
  }

  synchronized void begin() {
    description.progress.onProgress(0, range.count());
    checkCancellation();
  }

  /** The number of the next brick, or {@link #NONE} once the run is over or has failed. */
  synchronized long claim() throws InterruptedException {
    long end = range.first() + range.count();
    while (failure == null && next < end && next - oldestUnfinished >= window) {
      wait();
    }
    checkCancellation();
    return failure == null && next < end ? next++ : NONE;
  }

  /** Records a brick's result. Returns the number that all bricks before are finished. */
  synchronized long finish(long index, R brickResult) {
    earlyResults.put(index, brickResult);
    for (R oldest; (oldest = earlyResults.remove(oldestUnfinished)) != null; oldestUnfinished++) {
      result =
          result == null
              ? oldest
              : Objects.requireNonNull(combine.apply(result, oldest), "the combined result");
    }
    notifyAll();
    if (failure == null) {
      description.progress.onProgress(++finished, range.count());
    }
    return oldestUnfinished;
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

  private void checkCancellation() {
    if (failure == null && description.cancelled.getAsBoolean()) {
      fail(
          new CancellationException(
              "cancelled after %d of %d bricks".formatted(finished, range.count())));
    }
  }
}
