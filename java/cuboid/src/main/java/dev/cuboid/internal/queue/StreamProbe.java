package dev.cuboid.internal.queue;

import dev.cuboid.internal.driver.StreamCalls;
import dev.cuboid.internal.lifetime.Holds;
import org.jspecify.annotations.Nullable;

/**
 * Finds out, without waiting, whether the device has done all that a task must follow. It takes an
 * event, because asking the stream itself would miss what that inherits from the default stream.
 */
final class StreamProbe implements StreamTask.Readiness {
  private final StreamQueue stream;
  private @Nullable QueueEvent event;

  StreamProbe(StreamQueue stream) {
    this.stream = stream;
  }

  @Override
  public boolean isReady(Holds holds) {
    if (event == null) {
      try (QueueEvent created = QueueEvent.forOrdering(stream.context())) {
        holds.add(created.lifetime);
        StreamCalls.record(stream.context(), created.handle, stream.rawHandle());
        event = created;
      }
    }
    return event.isReached();
  }
}
