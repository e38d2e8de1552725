package dev.cuboid.bricks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was thrown during a run. Noting a failure allocates nothing, since it may be that the heap
 * is full. The exception for the caller is put together on the caller's thread, after the clean-up.
 */
final class RunFailures {
  /** Later failures mostly repeat the first, as when every worker meets one kernel's fault. */
  private static final int MOST = 32;

  private final Throwable[] causes = new Throwable[MOST];
  private final @Nullable Place[] places = new Place[MOST];
  private volatile int count;

  /**
   * Notes a failure, unless that very instance is known. The JVM throws one again and again when it
   * is out of memory, and an exception cannot be suppressed by itself.
   *
   * @param place the brick that it belongs to, if any
   */
  @SuppressWarnings("ReferenceEquality") // The equals of a user's exception could do anything.
  synchronized void add(@Nullable Place place, Throwable cause) {
    for (int i = 0; i < count; i++) {
      if (causes[i] == cause) {
        return;
      }
    }
    if (count < MOST) {
      causes[count] = cause;
      places[count] = place;
      count = count + 1;
    }
  }

  boolean isEmpty() {
    return count == 0;
  }

  /** Throws the first failure, with the others as suppressed exceptions. The workers have ended. */
  void throwIfAny() {
    if (isEmpty()) {
      return;
    }
    Throwable first = unchecked(0);
    for (int i = 1; i < count; i++) {
      first.addSuppressed(unchecked(i));
    }
    if (first instanceof Error error) {
      throw error;
    }
    throw (RuntimeException) first;
  }

  private Throwable unchecked(int index) {
    Throwable cause = causes[index];
    Place place = places[index];
    continueStackHere(cause);
    if (place != null) {
      return new BrickException(place, cause);
    } else if (cause instanceof RuntimeException || cause instanceof Error) {
      return cause;
    }
    return cause instanceof IOException io
        ? new UncheckedIOException(io)
        : new IllegalStateException("the run failed: " + cause, cause);
  }

  /**
   * Puts the calling thread's frames under those of a worker, in place of {@code Thread.run}. The
   * trace then shows which call started the run. Java's source launcher even depends on that: it
   * cuts its own frames off the end, and fails if there are too few.
   */
  private static void continueStackHere(Throwable cause) {
    StackTraceElement[] frames = cause.getStackTrace();
    int kept = frames.length;
    while (kept > 0 && !BrickRun.isStartOfWorker(frames[kept - 1])) {
      kept--;
    }
    if (kept > 0) {
      Stream<StackTraceElement> callers =
          Arrays.stream(new Throwable().getStackTrace())
              .dropWhile(frame -> frame.getClassName().equals(RunFailures.class.getName()));
      cause.setStackTrace(
          Stream.concat(Arrays.stream(frames, 0, kept), callers).toArray(StackTraceElement[]::new));
    }
  }
}
