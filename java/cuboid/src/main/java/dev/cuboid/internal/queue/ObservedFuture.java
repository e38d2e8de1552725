package dev.cuboid.internal.queue;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A future that notices when the user gets to see its failure, here or in a stage that is chained
 * to it. A stage such as {@code thenRun} only passes a failure on, and so does not count.
 */
abstract class ObservedFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  /** The user has been thrown this future's failure, or will be handed any that it has. */
  abstract void noteObserver();

  /** Every method that chains a stage to this future calls this. */
  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new Stage<>(this::noteObserver);
  }

  /** It passes what it notices straight to the first future, and so keeps no stage in between. */
  private static final class Stage<T extends @Nullable Object> extends ObservedFuture<T> {
    private final Runnable noteInFirst;

    Stage(Runnable noteInFirst) {
      this.noteInFirst = noteInFirst;
    }

    @Override
    void noteObserver() {
      noteInFirst.run();
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
      return new Stage<>(noteInFirst);
    }
  }

  @Override
  public T join() {
    try {
      return super.join();
    } catch (CompletionException shown) {
      noteObserver();
      throw shown;
    }
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    try {
      return super.get();
    } catch (ExecutionException shown) {
      noteObserver();
      throw shown;
    }
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    try {
      return super.get(timeout, unit);
    } catch (ExecutionException shown) {
      noteObserver();
      throw shown;
    }
  }

  private <F> F observing(F handler) {
    noteObserver();
    return handler;
  }

  @Override
  public <U extends @Nullable Object> CompletableFuture<U> handle(
      BiFunction<? super T, Throwable, ? extends U> handler) {
    return super.handle(observing(handler));
  }

  @Override
  public <U extends @Nullable Object> CompletableFuture<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> handler) {
    return super.handleAsync(observing(handler));
  }

  @Override
  public <U extends @Nullable Object> CompletableFuture<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> handler, Executor executor) {
    return super.handleAsync(observing(handler), executor);
  }

  @Override
  public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> handler) {
    return super.whenComplete(observing(handler));
  }

  @Override
  public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> handler) {
    return super.whenCompleteAsync(observing(handler));
  }

  @Override
  public CompletableFuture<T> whenCompleteAsync(
      BiConsumer<? super T, ? super Throwable> handler, Executor executor) {
    return super.whenCompleteAsync(observing(handler), executor);
  }

  @Override
  public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> handler) {
    return super.exceptionally(observing(handler));
  }

  @Override
  public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> handler) {
    return super.exceptionallyAsync(observing(handler));
  }

  @Override
  public CompletableFuture<T> exceptionallyAsync(
      Function<Throwable, ? extends T> handler, Executor executor) {
    return super.exceptionallyAsync(observing(handler), executor);
  }

  @Override
  public CompletableFuture<T> exceptionallyCompose(
      Function<Throwable, ? extends CompletionStage<T>> handler) {
    return super.exceptionallyCompose(observing(handler));
  }

  @Override
  public CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> handler) {
    return super.exceptionallyComposeAsync(observing(handler));
  }

  @Override
  public CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> handler, Executor executor) {
    return super.exceptionallyComposeAsync(observing(handler), executor);
  }
}
