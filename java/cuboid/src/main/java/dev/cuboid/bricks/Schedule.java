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
 *
 * <p>The listener and the combiner must be called one at a time, but they are the user's code, so
 * no lock is held around them. Instead one worker at a time is the <em>reporter</em>. A worker that
 * finishes a strip while another is reporting leaves its results for that one, and goes on.
 */
final class Schedule<R> {
  static final long NONE = -1;

  private final Description description;
  private final long end;
  private final long brickCount;
  private final long window;
  private final BinaryOperator<R> combine;

  // This object's monitor guards these.
  private final Map<Long, List<R>> uncombined = new HashMap<>();
  private long next;
  private long oldestUnfinished;
  private long finishedBricks;
  private boolean hasReporter;
  private boolean isStopped;

  // Only the reporter uses these.
  private long reportedBricks;
  private @Nullable R result;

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

  void begin() {
    description.progress.onProgress(0, brickCount);
  }

  /** The number of the next strip, or {@link #NONE} once the run is over or stopped. */
  synchronized long claim() throws InterruptedException {
    while (!isStopped && next < end && next - oldestUnfinished >= window) {
      wait();
    }
    return !isStopped && next < end ? next++ : NONE;
  }

  /** Returns whether the run goes on, or throws if the user has cancelled it. */
  boolean goesOn() {
    if (!isStopped() && description.cancelled.getAsBoolean()) {
      synchronized (this) {
        throw new CancellationException(
            "cancelled after %d of %d bricks".formatted(finishedBricks, brickCount));
      }
    }
    return !isStopped();
  }

  /** Records the results of a strip's bricks. Returns the oldest strip that is not finished. */
  long finish(long strip, List<R> results) {
    synchronized (this) {
      uncombined.put(strip, results);
      finishedBricks += results.size();
      if (hasReporter) {
        return oldestUnfinished;
      }
      hasReporter = true;
    }
    return report();
  }

  /** If this throws, nobody reports again, which is right because the run then stops. */
  private long report() {
    while (true) {
      List<R> due;
      long finished;
      synchronized (this) {
        due = uncombined.remove(oldestUnfinished);
        finished = finishedBricks;
        if (isStopped || (due == null && reportedBricks == finished)) {
          hasReporter = false;
          return oldestUnfinished;
        }
      }
      if (due != null) {
        due.forEach(this::accumulate);
        advanceWindow();
      }
      while (reportedBricks < finished && !isStopped()) {
        description.progress.onProgress(++reportedBricks, brickCount);
      }
    }
  }

  private void accumulate(R later) {
    result =
        result == null
            ? later
            : Objects.requireNonNull(combine.apply(result, later), "the combined result");
  }

  private synchronized void advanceWindow() {
    oldestUnfinished++;
    notifyAll();
  }

  /** Lets no more strips start. It allocates nothing. */
  synchronized void stop() {
    isStopped = true;
    notifyAll();
  }

  private synchronized boolean isStopped() {
    return isStopped;
  }

  /** The workers have ended, and none has failed. */
  R result() {
    return Objects.requireNonNull(result);
  }
}
