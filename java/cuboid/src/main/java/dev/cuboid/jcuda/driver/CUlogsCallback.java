package dev.cuboid.jcuda.driver;

import org.jspecify.annotations.Nullable;

/** Receives the driver's log, under the rules of {@link CUhostFn}. */
@FunctionalInterface
public interface CUlogsCallback {
  /** Runs for each message, with a {@link CUlogLevel}. */
  void call(@Nullable Object userData, int logLevel, String message);
}
