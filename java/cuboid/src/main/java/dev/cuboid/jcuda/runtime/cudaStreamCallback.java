package dev.cuboid.jcuda.runtime;

import org.jspecify.annotations.Nullable;

/** Like {@link cudaHostFn}, but it also runs after a failure, and is told of that. */
@FunctionalInterface
public interface cudaStreamCallback {
  /** Runs once the work ahead of it in the stream has ended with {@code status}. */
  void call(cudaStream_t stream, int status, @Nullable Object userData);
}
