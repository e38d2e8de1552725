package dev.cuboid;

import dev.cuboid.internal.natives.CuInContext;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/** Knows which threads are capturing graphs in a context, and keeps what would spoil them away. */
final class Captures {
  /** Captures share it; a wait for the whole context excludes them. */
  private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();

  <T> T during(Supplier<T> capture) {
    lock.readLock().lock();
    try {
      return capture.get();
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
  void synchronize(Context context) {
    while (!lock.writeLock().tryLock()) {
      if (lock.getReadLockCount() > 0) {
        Copies.synchronize(context, Copies.DEFAULT_STREAM);
        return;
      }
      // Another thread is waiting in the same way, and the shared lock comes when it is done.
      var unused = during(() -> context);
    }
    try {
      context.check("cuCtxSynchronize", CuInContext.cuCtxSynchronize(context.handle, context.id));
    } finally {
      lock.writeLock().unlock();
    }
  }
}
