package dev.cuboid.samples.jcuda;

import dev.cuboid.jcuda.Sizeof;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.utils.KernelLauncher;
import java.util.stream.IntStream;

/** Sums a vector in two launches: one sum for each block, then the sum of those. */
public final class Reduction {
  private static final String SOURCE =
      """
      extern "C" __global__ void sum(const float* values, int n, float* blockSums) {
        extern __shared__ float partial[];
        float own = 0;
        for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
          own += values[i];
        }
        partial[threadIdx.x] = own;
        for (int half = blockDim.x / 2; half > 0; half /= 2) {
          __syncthreads();
          if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
        }
        if (threadIdx.x == 0) blockSums[blockIdx.x] = partial[0];
      }\
      """;
  private static final int LENGTH = 100_003;
  private static final int BLOCKS = 32;
  private static final int THREADS = 128;

  private Reduction() {}

  public static void main(String[] arguments) {
    try (SampleContext context = new SampleContext()) {
      // Small whole numbers add up exactly, in any order.
      CUdeviceptr values = Floats.upload(Floats.of(LENGTH, i -> i % 7));
      CUdeviceptr blockSums = Floats.allocate(BLOCKS);
      CUdeviceptr total = Floats.allocate(1);

      KernelLauncher sum = KernelLauncher.compile(SOURCE, "sum");
      sum.setBlockSize(THREADS, 1, 1).setSharedMemSize(THREADS * Sizeof.FLOAT);
      sum.setGridSize(BLOCKS, 1).call(values, LENGTH, blockSums);
      sum.setGridSize(1, 1).call(blockSums, BLOCKS, total);

      float[] expected = {IntStream.range(0, LENGTH).map(i -> i % 7).sum()};
      Floats.check("the sum", expected, Floats.download(total, 1));
    }
  }
}
