package dev.cuboid.internal.runtime;

import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.jcuda.runtime.cudaStream_t;
import org.jspecify.annotations.Nullable;

/** Whether a call is the plain one or its {@code Async} twin, and then in which stream. */
public record Order(boolean async, long stream) {
  public static final Order BLOCKING = new Order(false, 0);

  public static Order in(Call call, @Nullable cudaStream_t stream) {
    return new Order(true, Pointers.address(stream));
  }

  CUstream driverStream() {
    return Interop.wrap(new CUstream(), stream);
  }
}
