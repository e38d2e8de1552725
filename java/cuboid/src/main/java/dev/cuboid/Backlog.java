package dev.cuboid;

import dev.cuboid.internal.DaemonThreads;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The work of one context that has not been given to the driver yet.
 *
 * <p>A copy of a heap array is a blocking call, so an asynchronous one runs on a thread of ours,
 * and what follows it lines up here, in the driver's own order: behind earlier work of the same
 * stream, with the default stream behind and ahead of all others. Nothing in the driver ever waits
 * for Java, so a free, which waits for the whole device, cannot deadlock.
 */
final class Backlog {
  static final CompletableFuture<?> NOTHING = CompletableFuture.completedFuture(null);

  static final Executor THREADS = DaemonThreads.pool("cuboid-stream");

  /** The last piece of work of each stream that has any. These never complete exceptionally. */
  private final Map<GpuStream, CompletableFuture<?>> tails = new HashMap<>();

  /** The first failure of each stream that nobody has been told of. */
  private final Map<GpuStream, Throwable> failures = new HashMap<>();

  private volatile boolean isBusy;

  /** Completes when work on the stream may go to the driver. */
  CompletableFuture<?> ahead(GpuStream stream) {
    if (!isBusy) {
      return NOTHING;
    }
    synchronized (this) {
      return CompletableFuture.allOf(
          tails.entrySet().stream()
              .filter(tail -> tail.getKey().isOrderedWith(stream))
              .map(Map.Entry::getValue)
              .toArray(CompletableFuture<?>[]::new));
    }
  }

  /**
   * Runs work in its turn, and after {@code alsoAfter}. Takes over the holds. The result is what
   * the work threw, or null.
   */
  synchronized CompletableFuture<@Nullable Throwable> add(
      GpuStream stream, CompletableFuture<?> alsoAfter, Holds holds, Runnable work) {
    Holds held = holds.transfer();
    CompletableFuture<?> turn = CompletableFuture.allOf(ahead(stream), alsoAfter);
    CompletableFuture<@Nullable Throwable> done = new CompletableFuture<>();
    tails.put(stream, done);
    isBusy = true;
    var unused =
        turn.thenRunAsync(
                () -> {
                  try (held) {
                    work.run();
                  }
                },
                THREADS)
            .whenComplete(
                (nothing, wrapped) ->
                    finish(stream, done, wrapped == null ? null : wrapped.getCause()));
    return done;
  }

  private void finish(
      GpuStream stream, CompletableFuture<@Nullable Throwable> done, @Nullable Throwable failure) {
    synchronized (this) {
      if (failure != null) {
        failures.putIfAbsent(stream, failure);
      }
      tails.remove(stream, done);
      isBusy = !tails.isEmpty() || !failures.isEmpty();
    }
    done.complete(failure);
  }

  /** Throws what earlier work threw that the stream is ordered with, and keeps it for others. */
  void checkForFailure(GpuStream stream) {
    if (isBusy) {
      rethrow(findFailure(stream, false));
    }
  }

  /** Like {@link #checkForFailure}, for a caller who is sure to see it. The stream then goes on. */
  void reportFailure(GpuStream stream) {
    if (isBusy) {
      rethrow(findFailure(stream, true));
    }
  }

  private synchronized @Nullable Throwable findFailure(GpuStream stream, boolean forget) {
    Throwable found =
        failures.keySet().stream()
            .filter(stream::isOrderedWith)
            .findFirst()
            .map(failures::get)
            .orElse(null);
    if (forget) {
      failures.keySet().removeIf(stream::isOrderedWith);
      isBusy = !tails.isEmpty() || !failures.isEmpty();
    }
    return found;
  }

  static void rethrow(@Nullable Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    } else if (failure != null) {
      throw (RuntimeException) failure;
    }
  }
}
