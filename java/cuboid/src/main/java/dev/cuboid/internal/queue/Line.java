package dev.cuboid.internal.queue;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One stream's tasks in a {@link Backlog}, whose monitor guards them. A line does not reach its
 * stream, so remembering a line never keeps a leaked stream from being found.
 */
final class Line {
  final Backlog backlog;

  @Nullable Task first;
  private @Nullable Task last;
  int length;

  /** Whether the first task is with the {@link Runners}. */
  boolean isScheduled;

  /** The line that the runners take after this one. Their monitor guards it. */
  @Nullable Line nextScheduled;

  /** Whether the stream has been destroyed, which happens after its last task. */
  volatile boolean isClosed;

  Line(Backlog backlog) {
    this.backlog = backlog;
  }

  boolean isDefault() {
    return equals(backlog.defaultLine);
  }

  boolean isOrderedWith(Line other) {
    return equals(other) || isDefault() || other.isDefault();
  }

  void append(Task task) {
    if (last == null) {
      first = task;
    } else {
      last.nextInLine = task;
    }
    last = task;
    length++;
  }

  void removeFirst() {
    Task removed = Objects.requireNonNull(first);
    first = removed.nextInLine;
    removed.nextInLine = null;
    if (first == null) {
      last = null;
    }
    length--;
  }
}
