package dev.cuboid.internal.runtime;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.Callbacks;
import dev.cuboid.jcuda.driver.CUhostFn;
import dev.cuboid.jcuda.driver.CUstreamCallback;
import dev.cuboid.jcuda.runtime.cudaHostFn;
import dev.cuboid.jcuda.runtime.cudaStreamCallback;
import dev.cuboid.jcuda.runtime.cudaStream_t;
import org.jspecify.annotations.Nullable;

/** Queues the runtime's callbacks as the driver's. */
public final class HostFunctions {
  private HostFunctions() {}

  public static int cudaLaunchHostFunc(
      Call call, @Nullable cudaStream_t stream, cudaHostFn function, @Nullable Object userData) {
    Order order = Order.in(call, stream);
    CUhostFn adapted = function::call;
    long id = Callbacks.queued(call, userData, adapted, order.driverStream());
    return Cu.cuLaunchHostFunc(order.stream(), Callbacks.address(adapted), id);
  }

  public static int cudaStreamAddCallback(
      Call call,
      @Nullable cudaStream_t stream,
      cudaStreamCallback callback,
      @Nullable Object userData,
      int flags) {
    cudaStream_t reported = stream == null ? new cudaStream_t() : stream;
    CUstreamCallback adapted = (unused, status, data) -> callback.call(reported, status, data);
    long id = Callbacks.once(call, userData, adapted, null);
    return Cu.cuStreamAddCallback(Pointers.address(stream), Callbacks.address(adapted), id, flags);
  }
}
