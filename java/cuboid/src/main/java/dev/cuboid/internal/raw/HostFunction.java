package dev.cuboid.internal.raw;

import dev.cuboid.internal.natives.Upcalls;
import dev.cuboid.jcuda.driver.CUhostFn;
import org.jspecify.annotations.Nullable;

/** A function with its user data, equal by identity: it must get back the very object it gave. */
record HostFunction(CUhostFn function, @Nullable Object userData) implements Upcalls.Handler {
  @Override
  public long handle(long first, long second, long third) {
    function.call(userData);
    return 0;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other instanceof HostFunction it && function == it.function && userData == it.userData;
  }

  @Override
  public int hashCode() {
    return 31 * System.identityHashCode(function) + System.identityHashCode(userData);
  }
}
