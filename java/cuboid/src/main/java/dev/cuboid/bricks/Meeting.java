package dev.cuboid.bricks;

/**
 * A point that every worker must reach before any goes on. The JDK's latches and phasers allocate
 * while they wait, so with a full heap they would throw where a worker has yet to clean up.
 */
final class Meeting {
  private int missing;

  Meeting(int workers) {
    missing = workers;
  }

  synchronized void arrive() {
    if (--missing == 0) {
      notifyAll();
    }
  }

  /** An interrupt does not end the wait, and the thread's flag stays set. */
  synchronized void awaitAll() {
    boolean wasInterrupted = false;
    while (missing > 0) {
      try {
        wait();
      } catch (InterruptedException | OutOfMemoryError interruptOrNoRoomForIt) {
        wasInterrupted = true;
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
