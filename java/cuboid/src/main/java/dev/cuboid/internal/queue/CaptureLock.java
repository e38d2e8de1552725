package dev.cuboid.internal.queue;

import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.driver.StreamCalls;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongSupplier;

/** Knows which threads are capturing graphs in a context, and keeps what would spoil them away. */
final class CaptureLock {
  /** Captures share it; a wait for the whole context excludes them. */
  private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();

  long whileCapturing(LongSupplier capture) {
    lock.readLock().lock();
    try {
      return capture.getAsLong();
    } finally {
      lock.readLock().unlock();
    }
  }

  boolean isThisThreadCapturing() {
    return lock.getReadHoldCount() > 0;
  }

  /**
   * Waits for the context's work. {@code cuCtxSynchronize} would invalidate any capture, so during
   * one this waits for the default stream, which follows all of our other streams.
   */
  void synchronizeAll(Context context) {
    while (!lock.writeLock().tryLock()) {
      if (lock.getReadLockCount() > 0) {
        StreamCalls.synchronize(context, StreamCalls.DEFAULT_STREAM);
        return;
      }
      // Another thread is waiting in the same way, and the shared lock comes when it is done.
      var unused = whileCapturing(() -> 0);
    }
    try {
      StreamCalls.synchronizeAll(context);
    } finally {
      lock.writeLock().unlock();
    }
  }
}
