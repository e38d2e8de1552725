package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.natives.RuntimeConst.cudaDeviceMapHost;
import static dev.cuboid.internal.natives.RuntimeConst.cudaInitDeviceFlagsAreValid;
import static dev.cuboid.internal.runtime.Failure.check;
import static dev.cuboid.internal.runtime.Failure.require;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidValue;
import static dev.cuboid.jcuda.runtime.cudaError.cudaSuccess;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.raw.Access;
import dev.cuboid.internal.raw.ArrayArguments;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.HostMemory;
import org.jspecify.annotations.Nullable;

/** Choosing, configuring and resetting the thread's device. */
public final class CurrentDevice {
  private CurrentDevice() {}

  public static int cudaGetDevice(Call call, int[] device) {
    long result = ArrayArguments.pass(call, device, 1, Access.OUT, "device");
    call.scratch().putInt(result, Contexts.device(call));
    return cudaSuccess;
  }

  public static int cudaSetDevice(Call call, int device) {
    Contexts.select(call, device);
    return cudaSuccess;
  }

  /** The first of the list becomes the device that this thread uses unless it sets another. */
  public static int cudaSetValidDevices(Call call, int @Nullable [] devices, int count) {
    require(count == 0 || (count > 0 && devices != null), cudaErrorInvalidValue);
    long list = ArrayArguments.pass(call, devices, count, Access.IN, "devices");
    long unused = call.scratch().allocate(Integer.BYTES);
    for (long i = 0; i < count; i++) {
      check(Cu.cuDeviceGet(unused, call.scratch().getInt(list + i * Integer.BYTES)));
    }
    Contexts.prefer(count == 0 ? 0 : call.scratch().getInt(list));
    return cudaSuccess;
  }

  public static int cudaInitDevice(Call call, int device, int deviceFlags, int flags) {
    require((flags & ~cudaInitDeviceFlagsAreValid) == 0, cudaErrorInvalidValue);
    if (flags == cudaInitDeviceFlagsAreValid) {
      check(setFlags(device, deviceFlags));
    }
    Contexts.primary(call, device);
    return cudaSuccess;
  }

  public static int cudaSetDeviceFlags(Call call, int flags) {
    check(setFlags(Contexts.device(call), flags));
    Contexts.bind(call);
    return cudaSuccess;
  }

  /** Host memory is always mapped, so the driver has no flag for that. */
  private static int setFlags(int device, int flags) {
    return Cu.cuDevicePrimaryCtxSetFlags_v2(device, flags & ~cudaDeviceMapHost);
  }

  public static int cudaGetDeviceFlags(Call call, int[] flags) {
    long result = ArrayArguments.pass(call, flags, 1, Access.OUT, "flags");
    if (Cu.cuCtxGetFlags(result) != cudaSuccess) {
      long active = call.scratch().allocate(Integer.BYTES);
      check(Cu.cuDevicePrimaryCtxGetState(Contexts.device(call), result, active));
    }
    call.scratch().putInt(result, call.scratch().getInt(result) | cudaDeviceMapHost);
    return cudaSuccess;
  }

  public static int cudaDeviceReset(Call call) {
    int device = Contexts.device(call);
    long flags = call.scratch().allocate(Integer.BYTES);
    long active = call.scratch().allocate(Integer.BYTES);
    check(Cu.cuDevicePrimaryCtxGetState(device, flags, active));
    if (call.scratch().getInt(active) != 0) {
      // Learns the handle, so that a thread that has it current can tell a reset from a destroy.
      Contexts.primary(call, device);
    }
    call.afterwards(HostMemory::forgetWhatEnded);
    return Cu.cuDevicePrimaryCtxReset_v2(device);
  }
}
