package dev.cuboid.internal.queue;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The future of an asynchronous call. It notes whether anybody has looked at it, since a failure
 * that a future has shown need not be thrown again once its stream is closed.
 */
final class Outcome extends CompletableFuture<@Nullable Void> {
  private static final Deliveries DELIVERIES = new Deliveries();

  @Nullable Outcome nextToDeliver;
  private volatile @Nullable StreamFailure failure;
  private volatile boolean hasDependents;

  /** Completes this future soon. It never throws. */
  void deliver(@Nullable StreamFailure failed) {
    failure = failed;
    if (hasDependents) {
      markShown();
    }
    DELIVERIES.add(this);
  }

  void completeOnceHeapAllows() {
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
        Runners.awaitHeap();
      }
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
