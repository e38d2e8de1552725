package dev.cuboid.internal.queue;

import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** What a task threw, with the stream and the thread that it belongs to. */
final class StreamFailure {
  final Line line;

  /** The thread that queued the task. */
  final Thread author;

  /** Whether a future has passed the failure on to the user. */
  volatile boolean isShown;

  // The monitor of the FailureLog guards these.
  private @Nullable Set<Thread> othersTold;
  @Nullable StreamFailure next;

  private volatile @Nullable Throwable cause;

  /** For a task that the calling thread is queueing, in case it fails. */
  StreamFailure(Line line) {
    this.line = line;
    this.author = Thread.currentThread();
  }

  /** Sets the cause, and returns this. */
  StreamFailure causedBy(Throwable thrown) {
    cause = thrown;
    return this;
  }

  Throwable cause() {
    return Objects.requireNonNull(cause);
  }

  /**
   * Whether a thread that does not own this failure must be told of it, which it then has been.
   * Once a future has shown it, its owner may never wait again, so it stops disturbing new threads.
   */
  boolean isNewsTo(Thread thread) {
    if (othersTold == null) {
      othersTold = Collections.newSetFromMap(new WeakHashMap<>());
    } else if (isShown) {
      return false;
    }
    return othersTold.add(thread);
  }

  /** Whether work or a wait, of a thread on a line, lies directly behind this failure. */
  boolean isOn(Line other, Thread thread) {
    return line.equals(other) && (!line.isDefault() || author.equals(thread));
  }

  /** Whether a thread that waits on a line is one that must be told. */
  boolean isOwnedBy(Line waitedOn, Thread thread) {
    return isOn(waitedOn, thread) || (author.equals(thread) && line.isOrderedWith(waitedOn));
  }

  /** Whether no wait on its own stream can be counted on to collect it. */
  boolean isOrphaned() {
    return line.isClosed || (line.isDefault() && !author.isAlive());
  }
}
