package dev.cuboid.jcuda.utils;

import static dev.cuboid.jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static dev.cuboid.jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_SUCCESS;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.KernelArguments;
import dev.cuboid.internal.raw.Modules;
import dev.cuboid.internal.raw.Outcomes;
import dev.cuboid.internal.raw.TextArguments;
import dev.cuboid.internal.runtime.Contexts;
import dev.cuboid.jcuda.CudaException;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.jcuda.driver.CUresult;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.jcuda.runtime.dim3;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The driver calls of {@link KernelLauncher}, which throw whatever the global switch says. */
final class LauncherCalls {
  private LauncherCalls() {}

  static void checkDevice(int device) {
    try (Call call = Call.open("KernelLauncher")) {
      check(Cu.cuInit(0), "Initialising CUDA");
      check(
          Cu.cuDeviceGet(call.scratch().allocate(Integer.BYTES), device),
          "Choosing device " + device);
    }
  }

  /** What the current context's device runs. */
  static Architecture architecture(int fallbackDevice) {
    try (Call call = Call.open("KernelLauncher")) {
      ensureContext(call, fallbackDevice);
      long slot = call.scratch().allocate(Integer.BYTES);
      check(Cu.cuCtxGetDevice(slot), "Finding the device");
      int device = call.scratch().getInt(slot);
      return Architecture.ofDevice(
          attribute(call, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device),
          attribute(call, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
    }
  }

  private static int attribute(Call call, int attribute, int device) {
    long value = call.scratch().allocate(Integer.BYTES);
    check(Cu.cuDeviceGetAttribute(value, attribute, device), "Finding the compute capability");
    return call.scratch().getInt(value);
  }

  static CUmodule loadModule(byte[] image, int fallbackDevice) {
    try (Call call = Call.open("KernelLauncher")) {
      ensureContext(call, fallbackDevice);
      CUmodule module = new CUmodule();
      check(call.finish(Modules.cuModuleLoadData(call, module, image)), "Loading the module");
      return module;
    }
  }

  static CUfunction function(CUmodule module, String name) {
    try (Call call = Call.open("KernelLauncher")) {
      long function = call.scratch().allocate(Long.BYTES);
      long text = TextArguments.in(call, Objects.requireNonNull(name), "functionName");
      int result = Cu.cuModuleGetFunction(function, Interop.address(module), text);
      check(result, "Finding the kernel " + name + " (is it declared extern \"C\"?)");
      return Interop.wrap(new CUfunction(), call.scratch().getLong(function));
    }
  }

  static void launchAndWait(
      CUfunction function,
      dim3 grid,
      dim3 block,
      int sharedBytes,
      @Nullable CUstream stream,
      Pointer arguments) {
    try (Call call = Call.open("KernelLauncher.call")) {
      long table = KernelArguments.table(call, arguments, function);
      long queue = Pointers.address(stream);
      int result =
          Cu.cuLaunchKernel(
              Interop.address(function),
              grid.x,
              grid.y,
              grid.z,
              block.x,
              block.y,
              block.z,
              sharedBytes,
              queue,
              table,
              0);
      if (result != CUDA_SUCCESS) {
        check(result, "Launching a grid of " + grid + " with blocks of " + block);
      }
      check(Cu.cuStreamSynchronize(queue), "Running the kernel");
    }
  }

  private static void ensureContext(Call call, int fallbackDevice) {
    check(Contexts.ensure(call, fallbackDevice), "Making a context current");
  }

  private static void check(int result, String action) {
    if (result != CUDA_SUCCESS) {
      throw new CudaException(
          "%s failed with %s: %s"
              .formatted(action, CUresult.stringFor(result), Outcomes.driverWords(result)),
          result);
    }
  }
}
