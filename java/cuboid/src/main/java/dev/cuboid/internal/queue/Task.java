package dev.cuboid.internal.queue;

import org.jspecify.annotations.Nullable;

/** One piece of work in a {@link Backlog}. One runner at a time calls its methods. */
abstract class Task {
  final Line line;

  // The backlog's monitor guards these.
  long number;
  @Nullable Task nextInLine;
  @Nullable Task older;
  @Nullable Task newer;

  volatile boolean isDone;

  Task(Line line) {
    this.line = line;
  }

  /** Whether {@link #run} may first have to wait for other work, for any length of time. */
  abstract boolean mayWait();

  /** Whether that wait is over. It is asked, again and again, when no runner is free to sleep. */
  abstract boolean isReady();

  abstract void run();

  /**
   * Notes what the task threw, and lets go of its objects, before any later task runs. It must not
   * allocate, and is called again if the JVM runs out of heap all the same.
   */
  abstract void settle(@Nullable Throwable thrown);

  /** Completes the task's future, if it has one. It must not throw. */
  abstract void announce();
}
