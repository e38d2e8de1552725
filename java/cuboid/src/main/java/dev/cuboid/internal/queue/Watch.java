package dev.cuboid.internal.queue;

import org.jspecify.annotations.Nullable;

/** Completes a future when the device reaches an event, and then closes the event. */
final class Watch extends Task {
  private final QueueEvent event;
  private final Outcome outcome;
  private final StreamFailure ownFailure;
  private @Nullable StreamFailure failure;

  Watch(Line line, QueueEvent event, Outcome outcome) {
    super(line);
    this.event = event;
    this.outcome = outcome;
    this.ownFailure = new StreamFailure(line);
  }

  @Override
  boolean mayWait() {
    return true;
  }

  @Override
  boolean isReady() {
    return event.isRecorded() && (event.failureAhead() != null || event.isReached());
  }

  @Override
  void run() {
    event.awaitRecording();
    failure = event.failureAhead();
    if (failure == null) {
      event.awaitDevice();
    }
  }

  /** A failed wait loses no work, so it fails the future alone and stays out of the log. */
  @Override
  void settle(@Nullable Throwable thrown) {
    if (thrown != null) {
      failure = ownFailure.causedBy(thrown);
    }
    event.close();
  }

  @Override
  void announce() {
    outcome.deliver(failure);
  }
}
