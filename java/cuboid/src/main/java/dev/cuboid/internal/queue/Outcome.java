package dev.cuboid.internal.queue;

import dev.cuboid.internal.DaemonThreads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The future of an asynchronous call. It notes whether anybody has looked at it, since a failure
 * that a future has shown need not be thrown again once its stream is closed.
 *
 * <p>Completing a future runs the user's callbacks, which may block or wait for further futures. So
 * that is left to a pool of its own, and never holds a runner up. It is a {@code ForkJoinPool},
 * which adds a thread for each one that joins another future, and so cannot deadlock on those.
 */
final class Outcome extends CompletableFuture<@Nullable Void> {
  private static final int CALLBACK_THREADS = 16;
  private static final int MOST_THREADS_WITH_JOINING = 32_767;
  private static final long IDLE_MILLIS = 500;
  private static final long HEAP_RETRY_NANOS = 10_000_000;

  @SuppressWarnings("UnnecessaryLambda") // Linking a lambda needs heap, so it is done beforehand.
  private static final Runnable NOTHING = () -> {};

  private static final ForkJoinPool CALLBACKS =
      new ForkJoinPool(
          CALLBACK_THREADS,
          pool -> DaemonThreads.adopt("cuboid-future", new ForkJoinWorkerThread(pool) {}),
          null,
          true,
          0,
          MOST_THREADS_WITH_JOINING,
          1,
          null,
          IDLE_MILLIS,
          TimeUnit.MILLISECONDS);

  private final Runnable completion = this::completeOnceHeapAllows;
  private volatile @Nullable StreamFailure failure;
  private volatile boolean hasDependents;

  /** Completes this future soon. It never throws. */
  void deliver(@Nullable StreamFailure failed) {
    failure = failed;
    if (hasDependents) {
      markShown();
    }
    try {
      CALLBACKS.execute(completion);
    } catch (RuntimeException | Error noHeapOrNoMoreThreads) {
      completion.run();
    }
  }

  private void completeOnceHeapAllows() {
    while (true) {
      try {
        StreamFailure failed = failure;
        if (failed == null) {
          complete(null);
        } else {
          completeExceptionally(new CompletionException(failed.cause()));
        }
        return;
      } catch (OutOfMemoryError heapIsFull) {
        LockSupport.parkNanos(HEAP_RETRY_NANOS);
      }
    }
  }

  /**
   * A thread of the pool that meets a full heap while it starts dies, and is not replaced until
   * more work arrives. The runners call this before they end, so that no future is left waiting for
   * that.
   */
  static void reviveThreads() {
    while (CALLBACKS.hasQueuedSubmissions() && CALLBACKS.getPoolSize() == 0) {
      try {
        CALLBACKS.execute(NOTHING);
      } catch (RuntimeException | Error noHeapOrNoMoreThreads) {
        // The next round tries again.
      }
      LockSupport.parkNanos(HEAP_RETRY_NANOS);
    }
  }

  /** Every method that chains a stage to this future calls this. */
  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    hasDependents = true;
    markShown();
    return new CompletableFuture<>();
  }

  @Override
  public @Nullable Void join() {
    try {
      return super.join();
    } catch (CompletionException shown) {
      markShown();
      throw shown;
    }
  }

  @Override
  public @Nullable Void get() throws InterruptedException, ExecutionException {
    try {
      return super.get();
    } catch (ExecutionException shown) {
      markShown();
      throw shown;
    }
  }

  @Override
  public @Nullable Void get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    try {
      return super.get(timeout, unit);
    } catch (ExecutionException shown) {
      markShown();
      throw shown;
    }
  }

  private void markShown() {
    StreamFailure failed = failure;
    if (failed != null) {
      failed.isShown = true;
    }
  }
}
