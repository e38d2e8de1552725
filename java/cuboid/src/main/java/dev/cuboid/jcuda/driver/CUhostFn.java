package dev.cuboid.jcuda.driver;

import org.jspecify.annotations.Nullable;

/**
 * Host code that runs in stream order, on a thread of the driver. It must not call CUDA. What it
 * throws goes to the thread's uncaught exception handler, and the stream carries on.
 */
@FunctionalInterface
public interface CUhostFn {
  /** Runs with the object that was passed along with this function. */
  void call(@Nullable Object userData);
}
