package dev.cuboid.jcuda.driver;

import org.jspecify.annotations.Nullable;

/** Receives a device's notifications, under the rules of {@link CUhostFn}. */
@FunctionalInterface
public interface CUasyncCallback {
  /** Runs for each notification. */
  void call(CUasyncNotificationInfo info, @Nullable Object userData, CUasyncCallbackHandle handle);
}
