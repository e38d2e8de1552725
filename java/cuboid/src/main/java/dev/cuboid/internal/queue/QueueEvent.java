package dev.cuboid.internal.queue;

import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.driver.StreamCalls;
import dev.cuboid.internal.lifetime.Holds;
import dev.cuboid.internal.lifetime.Lifetime;
import dev.cuboid.internal.lifetime.Lifetime.Owner;
import java.time.Duration;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A point in a stream's work. Recording it may wait in the backlog, and until then the driver would
 * call the event done, so every question goes to the backlog first.
 */
public final class QueueEvent implements AutoCloseable {
  final long handle;
  final Lifetime lifetime;
  final FailureLog failures;
  private final Context context;

  /** The latest one. The cache of temporaries records one event again and again. */
  private volatile @Nullable Recording recording;

  private static final class Recording {
    final Line line;

    /** Null if the driver was told at once. */
    @Nullable StreamTask task;

    /** What had failed when its turn came. */
    volatile @Nullable StreamFailure obstacle;

    Recording(Line line) {
      this.line = line;
    }
  }

  private QueueEvent(Context context, Owner owner, long handle) {
    this.context = context;
    this.handle = handle;
    this.failures = StreamQueue.defaultOf(context).failures;
    this.lifetime =
        new Lifetime(
            context, owner, () -> "GpuEvent", () -> StreamCalls.destroyEvent(context, handle));
  }

  /** Creates an event for the user, which can tell the time. */
  static QueueEvent forUser(Context context) {
    return create(context, Owner.USER, StreamCalls::createTimingEvent);
  }

  /** Creates an event of Cuboid's own. */
  public static QueueEvent forOrdering(Context context) {
    return create(context, Owner.CUBOID, StreamCalls::createOrderingEvent);
  }

  private static QueueEvent create(Context context, Owner owner, ToLongFunction<Context> create) {
    // The caller may have only the default stream, which does not retain its context.
    context.retain();
    try {
      return new QueueEvent(context, owner, create.applyAsLong(context));
    } finally {
      context.release();
    }
  }

  /** Places this event at the end of the work that a submission's stream has so far. */
  void record(Submission submission) {
    StreamQueue stream = submission.stream();
    Recording next = new Recording(stream.line);
    Thread author = Thread.currentThread();
    submission.hold(lifetime);
    next.task =
        submission.submit(
            () -> {
              next.obstacle = failures.obstacleToFuture(next.line, author, null);
              StreamCalls.record(context, handle, stream.rawHandle());
            },
            null);
    recording = next;
  }

  private Recording recording() {
    return Objects.requireNonNull(recording, "the event was never recorded");
  }

  /** Whether the recording has left the backlog. */
  boolean isRecorded() {
    Task task = recording().task;
    return task == null || task.isDone;
  }

  void awaitRecording() {
    Task task = recording().task;
    if (task != null) {
      task.line.backlog.await(task);
    }
  }

  /** Once {@link #isRecorded}: a failure of the work before this event, or of its recording. */
  @Nullable StreamFailure failureAhead() {
    Recording latest = recording();
    return latest.obstacle != null || latest.task == null ? latest.obstacle : latest.task.failure;
  }

  boolean isReached() {
    return StreamCalls.isReached(context, handle);
  }

  void awaitDevice() {
    StreamCalls.awaitEvent(context, handle);
  }

  /** Whether the work before this event is known to be over. It tells nobody of any failure. */
  public boolean isPassed() {
    return isRecorded() && failureAhead() == null && lifetime.get(this::isReached);
  }

  /** Whether the work before this event is done. It throws what the caller must be told. */
  public boolean isDone() {
    return lifetime.get(
        () -> {
          if (!isRecorded()) {
            return false;
          }
          failures.report(recording().line, null);
          return isReached();
        });
  }

  public void synchronize() {
    lifetime.use(
        () -> {
          awaitRecording();
          failures.report(recording().line, null);
          awaitDevice();
        });
  }

  /** Waits for both events, and returns the device's time from {@code start} to this one. */
  public Duration since(QueueEvent start) {
    context.requireSame(start.context, "the start", "this event");
    try (Holds holds = new Holds()) {
      holds.add(start.lifetime);
      holds.add(lifetime);
      start.synchronize();
      synchronize();
      return StreamCalls.elapsed(context, start.handle, handle);
    }
  }

  @Override
  public void close() {
    lifetime.close();
  }
}
