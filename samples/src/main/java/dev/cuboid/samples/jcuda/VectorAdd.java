package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuLaunchKernel;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleLoadData;
import static dev.cuboid.jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static dev.cuboid.jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static dev.cuboid.jcuda.nvrtc.JNvrtc.nvrtcDestroyProgram;
import static dev.cuboid.jcuda.nvrtc.JNvrtc.nvrtcGetPTX;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.jcuda.nvrtc.nvrtcProgram;

/** Adds two vectors, with every step spelt out: compile, load, copy, launch, copy back. */
public final class VectorAdd {
  private static final String SOURCE =
      """
      extern "C" __global__ void add(int n, const float* a, const float* b, float* sum) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) sum[i] = a[i] + b[i];
      }\
      """;
  private static final int LENGTH = 10_000;
  private static final int THREADS = 256;

  private VectorAdd() {}

  public static void main(String[] arguments) {
    try (SampleContext context = new SampleContext()) {
      nvrtcProgram program = new nvrtcProgram();
      nvrtcCreateProgram(program, SOURCE, "add.cu", 0, null, null);
      nvrtcCompileProgram(program, 0, null);
      String[] ptx = new String[1];
      nvrtcGetPTX(program, ptx);
      nvrtcDestroyProgram(program);

      CUmodule module = new CUmodule();
      cuModuleLoadData(module, ptx[0]);
      CUfunction add = new CUfunction();
      cuModuleGetFunction(add, module, "add");

      CUdeviceptr a = Floats.upload(Floats.of(LENGTH, i -> i));
      CUdeviceptr b = Floats.upload(Floats.of(LENGTH, i -> 2 * i));
      CUdeviceptr sum = Floats.allocate(LENGTH);
      Pointer parameters =
          Pointer.to(Pointer.to(new int[] {LENGTH}), Pointer.to(a), Pointer.to(b), Pointer.to(sum));
      int blocks = (LENGTH + THREADS - 1) / THREADS;
      cuLaunchKernel(add, blocks, 1, 1, THREADS, 1, 1, 0, null, parameters, null);

      Floats.check("a + b", Floats.of(LENGTH, i -> 3 * i), Floats.download(sum, LENGTH));
    }
  }
}
