package dev.cuboid;

import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A queue of work on a device. Work on one stream runs in order, and may overlap with that of other
 * streams. The {@linkplain Device#defaultStream() default stream} is ordered with every other, so
 * calls that name no stream are always safe.
 *
 * <pre>{@code
 * try (GpuStream stream = gpu.newStream()) {
 *   volume.on(stream).uploadAsync(voxels);
 *   kernel.on(stream).launch(volume.extent(), volume);
 *   volume.on(stream).downloadAsync(result).join();
 * }
 * }</pre>
 *
 * <p>If queued work fails, so do the stream's later futures, until a wait has thrown the failure.
 */
public final class GpuStream implements AutoCloseable {
  final Context context;
  final long handle;

  /** Null for the default stream. */
  private final @Nullable Lifetime lifetime;

  private final @Nullable Capture capture;

  /** Futures wait one after another, so that a stream occupies one thread. Guarded by this. */
  private CompletableFuture<?> lastWait = Backlog.NOTHING;

  private GpuStream(
      Context context, long handle, @Nullable Lifetime lifetime, @Nullable Capture capture) {
    this.context = context;
    this.handle = handle;
    this.lifetime = lifetime;
    this.capture = capture;
  }

  static GpuStream defaultOf(Context context) {
    return new GpuStream(context, Copies.DEFAULT_STREAM, null, null);
  }

  /** A capturing stream is non-blocking, or any use of the default stream would spoil it. */
  static GpuStream create(Context context, @Nullable Capture capture) {
    int flags = capture == null ? CuConst.CU_STREAM_DEFAULT : CuConst.CU_STREAM_NON_BLOCKING;
    long handle =
        context.obtain(
            "cuStreamCreate",
            out -> CuInContext.cuStreamCreate(context.handle, context.id, out, flags));
    String name = capture == null ? "GpuStream" : "the GpuStream of a capture";
    IntSupplier destroy = () -> CuInContext.cuStreamDestroy_v2(context.handle, context.id, handle);
    // Once it is destroyed, nothing could wait for its work. A capture's stream runs none.
    IntSupplier free = capture == null ? () -> context.destroyAfter(handle, destroy) : destroy;
    return new GpuStream(context, handle, new Lifetime(context, () -> name, free), capture);
  }

  /** Waits for all the work queued so far, and reports any kernel that faulted. */
  public void synchronize() {
    runAndWait("synchronize", () -> Copies.synchronize(context, handle));
  }

  /**
   * Returns a future that completes when the work queued so far is done, or exceptionally if that
   * failed. Cancelling it does not stop the work.
   */
  public CompletableFuture<@Nullable Void> whenDone() {
    refuseInCapture("whenDone");
    CompletableFuture<GpuEvent> marked = new CompletableFuture<>();
    try (Holds holds = beginQueueing()) {
      enqueue(holds, () -> mark(marked));
    }
    CompletableFuture<?> wait;
    synchronized (this) {
      wait =
          CompletableFuture.allOf(lastWait, marked)
              .handleAsync(
                  (nothing, failure) -> {
                    try (GpuEvent event = marked.join()) {
                      event.awaitDriver();
                    }
                    return null;
                  },
                  Backlog.THREADS);
      lastWait = wait;
    }
    // The user's callbacks run apart from the waits, which they could otherwise hold up.
    return CompletableFuture.allOf(wait).whenCompleteAsync((done, failure) -> {}, Backlog.THREADS);
  }

  private void mark(CompletableFuture<GpuEvent> marked) {
    try {
      context.backlog.checkForFailure(this);
      marked.complete(GpuEvent.recordForFuture(this));
    } catch (RuntimeException | Error failure) {
      marked.completeExceptionally(failure);
    }
  }

  /** Marks the end of the work queued so far. The caller closes the event. */
  public GpuEvent record() {
    refuseInCapture("record");
    try (Holds holds = beginQueueing()) {
      return GpuEvent.record(this, holds);
    }
  }

  /** Makes later work on this stream wait for an event, of any device. Returns at once. */
  public void waitFor(GpuEvent event) {
    refuseInCapture("waitFor");
    try (Holds holds = beginQueueing()) {
      holds.add(event.lifetime);
      Runnable wait =
          () ->
              context.check(
                  "cuStreamWaitEvent",
                  CuInContext.cuStreamWaitEvent(
                      context.handle, context.id, handle, event.handle, 0));
      var unused = enqueueAfter(event.recorded, holds, wait);
    }
  }

  /** Returns whether this is the stream of a {@linkplain Device#capture capture}. */
  public boolean isCapturing() {
    return capture != null;
  }

  /**
   * Returns the {@code CUstream}, for other CUDA libraries. It first waits for asynchronous copies
   * of Java arrays, which the driver's own order does not cover.
   */
  public long handle() {
    try (Holds holds = begin()) {
      if (capture == null) {
        awaitBacklog();
      }
      return handle;
    }
  }

  /** Destroys the stream once its work is done. Closing the default stream does nothing. */
  @Override
  public void close() {
    if (lifetime != null && capture == null) {
      lifetime.close();
    }
  }

  @Override
  public String toString() {
    return (isDefault() ? "the default stream" : "a stream") + " of device " + context.ordinal;
  }

  void endCapture() {
    if (lifetime != null) {
      lifetime.close();
    }
  }

  boolean isDefault() {
    return handle == Copies.DEFAULT_STREAM;
  }

  boolean isOrderedWith(GpuStream other) {
    return equals(other) || isDefault() || other.isDefault();
  }

  /** Returns this, if it can take the work of an object. */
  GpuStream checkedFor(Context owner, Object user) {
    owner.requireSame(context, "the stream", user);
    return this;
  }

  void refuseInCapture(String action) {
    if (capture != null) {
      throw new IllegalStateException(
          action
              + " cannot be captured: a graph holds only launches, fills and copies between the"
              + " grids of one device. Keep host data in PINNED_HOST grids, and wait afterwards");
    }
  }

  /** Starts an operation, whose holds then keep the context alive. */
  private Holds begin() {
    Holds holds = new Holds();
    if (lifetime != null) {
      holds.add(lifetime);
    }
    return holds;
  }

  /** Starts an operation that is to be queued. The caller adds what it uses. */
  Holds beginQueueing() {
    if (capture == null && context.captures.isThisThreadCapturing()) {
      throw new IllegalStateException(
          "this thread is capturing a graph, but this call would run now on "
              + this
              + "; call it through on(stream), with the stream of the capture");
    }
    return begin();
  }

  /** Whether work can go to the driver now. If so, the caller must {@link #keep} its holds. */
  boolean isClear() {
    return capture != null || context.backlog.ahead(this).isDone();
  }

  /** If this stream is capturing, keeps an object alive for the graph. It must be in use. */
  void keep(Lifetime used) {
    if (capture != null) {
      capture.keep(used);
    }
  }

  void keep(Holds holds) {
    if (capture != null) {
      holds.lifetimes().forEach(capture::keep);
    }
  }

  /** Gives work to the driver now, or in its turn behind the backlog. */
  void enqueue(Holds holds, Runnable work) {
    var unused = enqueueAfter(Backlog.NOTHING, holds, work);
  }

  /** The result completes when the driver has been given the work. */
  CompletableFuture<?> enqueueAfter(CompletableFuture<?> other, Holds holds, Runnable work) {
    if (!other.isDone() || !isClear()) {
      return context.backlog.add(this, other, holds, work);
    }
    keep(holds);
    work.run();
    return Backlog.NOTHING;
  }

  /** Runs blocking work in its turn, on a thread of ours. */
  CompletableFuture<@Nullable Void> runAsync(String action, Lifetime used, Runnable work) {
    refuseInCapture(action);
    try (Holds holds = beginQueueing()) {
      holds.add(used);
      Runnable whole =
          () -> {
            context.backlog.checkForFailure(this);
            work.run();
            Copies.synchronize(context, handle);
          };
      return context
          .backlog
          .add(this, Backlog.NOTHING, holds, whole)
          .thenAcceptAsync(Backlog::rethrow, Backlog.THREADS);
    }
  }

  /** Runs blocking work in its turn, on this thread. */
  void runAndWait(String action, Runnable work) {
    refuseInCapture(action);
    try (Holds holds = begin()) {
      awaitBacklog();
      work.run();
    }
  }

  private void awaitBacklog() {
    context.backlog.ahead(this).join();
    context.backlog.reportFailure(this);
  }
}
