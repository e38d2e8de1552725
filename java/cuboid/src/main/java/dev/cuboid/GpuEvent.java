package dev.cuboid;

import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.Scratch;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A point in a stream's work, made by {@link GpuStream#record}.
 *
 * <pre>{@code
 * try (GpuEvent start = stream.record()) {
 *   kernel.on(stream).launch(volume.extent(), volume);
 *   try (GpuEvent end = stream.record()) {
 *     Duration took = end.since(start);
 *   }
 * }
 * }</pre>
 */
public final class GpuEvent implements AutoCloseable {
  final Lifetime lifetime;

  /** Until the driver has been told to record it, it would call the event done. */
  final CompletableFuture<?> recorded;

  private final GpuStream stream;
  private final Context context;
  private final long handle;

  private GpuEvent(
      GpuStream stream, long handle, Lifetime lifetime, CompletableFuture<?> recorded) {
    this.stream = stream;
    this.context = stream.context;
    this.handle = handle;
    this.lifetime = lifetime;
    this.recorded = recorded;
  }

  /** An event that is not the user's takes no times, and its waiter sleeps and does not spin. */
  static GpuEvent record(GpuStream stream, String action, boolean forUser) {
    stream.refuseInCapture(action);
    Context context = stream.context;
    int flags = forUser ? 0 : CuConst.CU_EVENT_BLOCKING_SYNC | CuConst.CU_EVENT_DISABLE_TIMING;
    // The default stream does not retain its context.
    context.retain();
    try (Holds holds = stream.beginQueueing()) {
      long handle =
          context.obtain(
              "cuEventCreate",
              out -> CuInContext.cuEventCreate(context.handle, context.id, out, flags));
      Lifetime lifetime =
          Lifetime.of(
              context,
              forUser,
              () -> "GpuEvent",
              () -> CuInContext.cuEventDestroy_v2(context.handle, context.id, handle));
      Runnable record =
          () ->
              context.check(
                  "cuEventRecord",
                  CuInContext.cuEventRecord(context.handle, context.id, handle, stream.handle));
      try {
        holds.add(lifetime);
        return new GpuEvent(
            stream, handle, lifetime, stream.enqueueAfter(Backlog.NOTHING, holds, record));
      } catch (RuntimeException | Error failure) {
        lifetime.close();
        throw failure;
      }
    } finally {
      context.release();
    }
  }

  /** Returns whether the work before this point is done. */
  public boolean isDone() {
    return lifetime.get(
        () -> {
          if (!recorded.isDone()) {
            return false;
          }
          context.backlog.reportFailure(stream);
          int code = CuInContext.cuEventQuery(context.handle, context.id, handle);
          if (code != CuConst.CUDA_ERROR_NOT_READY) {
            context.check("cuEventQuery", code);
          }
          return code == CuConst.CUDA_SUCCESS;
        });
  }

  /** Waits for the work before this point, and reports any kernel that faulted. */
  public void synchronize() {
    lifetime.use(
        () -> {
          recorded.join();
          context.backlog.reportFailure(stream);
          context.check(
              "cuEventSynchronize",
              CuInContext.cuEventSynchronize(context.handle, context.id, handle));
        });
  }

  /** Waits for both events, and returns the device's time from {@code start} to this one. */
  public Duration since(GpuEvent start) {
    context.requireSame(start.context, "the start", "this event");
    try (Holds holds = new Holds();
        Scratch scratch = Scratch.open()) {
      holds.add(start.lifetime);
      holds.add(lifetime);
      start.synchronize();
      synchronize();
      long millis = scratch.allocate(Float.BYTES);
      context.check(
          "cuEventElapsedTime",
          CuInContext.cuEventElapsedTime(context.handle, context.id, millis, start.handle, handle));
      return Duration.ofNanos(Math.round(scratch.getFloat(millis) * 1e6));
    }
  }

  /** Destroys the event. Streams that wait for it still do. */
  @Override
  public void close() {
    lifetime.close();
  }

  long handle() {
    return handle;
  }
}
