package dev.cuboid.jcuda.runtime;

import dev.cuboid.jcuda.driver.CUhostFn;
import org.jspecify.annotations.Nullable;

/** Host code that runs in stream order, under the rules of {@link CUhostFn}. */
@FunctionalInterface
public interface cudaHostFn {
  /** Runs with the object that was passed along with this function. */
  void call(@Nullable Object userData);
}
