package dev.cuboid.benchmarks;

import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemsetD32;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;

import java.util.function.IntSupplier;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** The launch benchmark with the imports of JCuda itself, in the current context. */
final class JCudaLaunches {
  private JCudaLaunches() {}

  static IntSupplier prepare(int batch) {
    JCudaDriver.setExceptionsEnabled(true);
    CUmodule module = new CUmodule();
    cuModuleLoadData(module, LaunchBenchmark.PTX);
    CUfunction function = new CUfunction();
    cuModuleGetFunction(function, module, "count");
    CUdeviceptr counter = new CUdeviceptr();
    cuMemAlloc(counter, Integer.BYTES);
    cuMemsetD32(counter, 0, 1);
    return () -> {
      for (int i = 0; i < batch; i++) {
        Pointer arguments =
            Pointer.to(
                Pointer.to(counter),
                Pointer.to(counter),
                Pointer.to(new float[] {2}),
                Pointer.to(new int[] {1}));
        cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, null, arguments, null);
      }
      int[] counted = new int[1];
      cuMemcpyDtoH(Pointer.to(counted), counter, Integer.BYTES);
      return counted[0];
    };
  }
}
