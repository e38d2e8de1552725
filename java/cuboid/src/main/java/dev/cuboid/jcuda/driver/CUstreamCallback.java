package dev.cuboid.jcuda.driver;

import org.jspecify.annotations.Nullable;

/** Like {@link CUhostFn}, but it also runs after a failure, and is told of that. */
@FunctionalInterface
public interface CUstreamCallback {
  /** Runs once the work ahead of it in the stream has ended with {@code status}. */
  void call(CUstream hStream, int status, @Nullable Object userData);
}
