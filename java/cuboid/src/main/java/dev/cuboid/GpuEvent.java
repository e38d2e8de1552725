package dev.cuboid;

import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.Scratch;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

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
  final long handle;
  final Lifetime lifetime;

  /** Until the driver has been told to record it, it would call the event done. */
  final CompletableFuture<?> recorded;

  private final GpuStream stream;
  private final Context context;

  /** {@code schedule} runs the call that records the event, now or in its turn. */
  private GpuEvent(
      GpuStream stream,
      boolean isUsers,
      BiFunction<Lifetime, Runnable, CompletableFuture<?>> schedule) {
    this.stream = stream;
    Context owner = stream.context;
    this.context = owner;
    int flags = isUsers ? 0 : CuConst.CU_EVENT_BLOCKING_SYNC | CuConst.CU_EVENT_DISABLE_TIMING;
    // The default stream does not retain its context.
    owner.retain();
    long event;
    try {
      event =
          owner.obtain(
              "cuEventCreate",
              out -> CuInContext.cuEventCreate(owner.handle, owner.id, out, flags));
      this.lifetime =
          Lifetime.of(
              owner,
              isUsers,
              () -> "GpuEvent",
              () -> CuInContext.cuEventDestroy_v2(owner.handle, owner.id, event));
    } finally {
      owner.release();
    }
    this.handle = event;
    Runnable record =
        () ->
            owner.check(
                "cuEventRecord",
                CuInContext.cuEventRecord(owner.handle, owner.id, event, stream.handle));
    try {
      this.recorded = schedule.apply(lifetime, record);
    } catch (RuntimeException | Error failure) {
      lifetime.close();
      throw failure;
    }
  }

  static GpuEvent record(GpuStream stream, Holds holds) {
    return new GpuEvent(
        stream,
        true,
        (lifetime, record) -> {
          holds.add(lifetime);
          return stream.enqueueAfter(Backlog.NOTHING, holds, record);
        });
  }

  /**
   * Records at once an event that takes no time stamp, and whose waiter sleeps and does not spin.
   */
  static GpuEvent recordForFuture(GpuStream stream) {
    return new GpuEvent(
        stream,
        false,
        (lifetime, record) -> {
          record.run();
          return Backlog.NOTHING;
        });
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
          awaitDriver();
        });
  }

  void awaitDriver() {
    context.check(
        "cuEventSynchronize", CuInContext.cuEventSynchronize(context.handle, context.id, handle));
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
}
