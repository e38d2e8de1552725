package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAllocHost;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemFree;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyHtoD;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.Sizeof;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import java.nio.ByteBuffer;

/** Times copies to and from each kind of host memory. The argument is the size in MiB. */
public final class MemoryBandwidths {
  private static final int REPEATS = 5;

  private MemoryBandwidths() {}

  public static void main(String[] arguments) {
    int mebibytes = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 64;
    float[] values = Floats.of(Math.multiplyExact(mebibytes, 1 << 20) / Sizeof.FLOAT, i -> i);
    int bytes = values.length * Sizeof.FLOAT;
    try (SampleContext context = new SampleContext()) {
      Pointer pinned = new Pointer();
      cuMemAllocHost(pinned, bytes);
      measure("pinned memory", pinned, values);
      measure("a direct buffer", Pointer.to(ByteBuffer.allocateDirect(bytes)), values);
      measure("a float[]", Pointer.to(new float[values.length]), values);
    }
  }

  /** Passes the values from one device buffer through the host memory to another. */
  private static void measure(String kind, Pointer host, float[] values) {
    long bytes = Floats.bytes(values.length);
    CUdeviceptr from = Floats.upload(values);
    CUdeviceptr to = Floats.allocate(values.length);
    double down = bytes / bestNanoseconds(() -> cuMemcpyDtoH(host, from, bytes));
    double up = bytes / bestNanoseconds(() -> cuMemcpyHtoD(to, host, bytes));
    String line = "%-16s %5.1f GB/s up, %5.1f GB/s down".formatted(kind, up, down);
    Floats.check(line, values, Floats.download(to, values.length));
    cuMemFree(from);
    cuMemFree(to);
  }

  private static double bestNanoseconds(Runnable copy) {
    long best = Long.MAX_VALUE;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
      long start = System.nanoTime();
      copy.run();
      cuCtxSynchronize();
      best = Math.min(best, System.nanoTime() - start);
    }
    return (double) best;
  }
}
