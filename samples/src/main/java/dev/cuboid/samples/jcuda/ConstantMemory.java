package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleGetGlobal;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.utils.KernelLauncher;

/** Sets the coefficients of a polynomial in {@code __constant__} memory, and evaluates it. */
public final class ConstantMemory {
  private static final String SOURCE =
      """
      __constant__ float coefficients[3];

      extern "C" __global__ void evaluate(float* out) {
        float x = threadIdx.x;
        out[threadIdx.x] = coefficients[0] + x * (coefficients[1] + x * coefficients[2]);
      }\
      """;
  private static final int LENGTH = 64;

  private ConstantMemory() {}

  public static void main(String[] arguments) {
    try (SampleContext context = new SampleContext()) {
      KernelLauncher evaluate = KernelLauncher.compile(SOURCE, "evaluate");
      CUdeviceptr coefficients = new CUdeviceptr();
      long[] bytes = new long[1];
      cuModuleGetGlobal(coefficients, bytes, evaluate.getModule(), "coefficients");
      cuMemcpyHtoD(coefficients, Pointer.to(new float[] {5, -3, 2}), bytes[0]);

      CUdeviceptr out = Floats.allocate(LENGTH);
      evaluate.setBlockSize(LENGTH, 1, 1).call(out);
      float[] expected = Floats.of(LENGTH, x -> 5 - 3 * x + 2 * x * x);
      Floats.check("the polynomial", expected, Floats.download(out, LENGTH));
    }
  }
}
