package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.CUresult.CUDA_SUCCESS;
import static dev.cuboid.jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAllocHost;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamAddCallback;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamCreate;

import dev.cuboid.jcuda.CudaException;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUresult;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.jcuda.driver.CUstreamCallback;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Runs jobs in several streams, and has each tell Java when its result has reached the host. */
public final class StreamCallbacks {
  private static final int JOBS = 4;
  private static final int LENGTH = 1 << 16;

  private StreamCallbacks() {}

  public static void main(String[] arguments) {
    try (SampleContext context = new SampleContext()) {
      List<CompletableFuture<Float>> results = new ArrayList<>();
      for (int job = 0; job < JOBS; job++) {
        results.add(start(10 * job));
      }
      float[] lastElements = Floats.of(JOBS, job -> results.get(job).join().intValue());
      Floats.check("the jobs", Floats.of(JOBS, job -> 10 * job), lastElements);
    }
  }

  private static CompletableFuture<Float> start(int value) {
    CUstream stream = new CUstream();
    cuStreamCreate(stream, CU_STREAM_NON_BLOCKING);
    CUdeviceptr onDevice = Floats.allocate(LENGTH);
    // Only a copy to pinned memory goes on after the call has returned.
    Pointer onHost = new Pointer();
    cuMemAllocHost(onHost, Floats.bytes(LENGTH));
    FloatBuffer view = Objects.requireNonNull(onHost.getByteBuffer()).asFloatBuffer();

    cuMemsetD32Async(onDevice, Float.floatToIntBits(value), LENGTH, stream);
    cuMemcpyDtoHAsync(onHost, onDevice, Floats.bytes(LENGTH), stream);
    CompletableFuture<Float> result = new CompletableFuture<>();
    // This runs on a thread of the driver, where CUDA must not be called.
    CUstreamCallback done =
        (finished, status, userData) -> {
          if (status == CUDA_SUCCESS) {
            result.complete(view.get(LENGTH - 1));
          } else {
            result.completeExceptionally(new CudaException(CUresult.stringFor(status), status));
          }
        };
    cuStreamAddCallback(stream, done, null, 0);
    return result;
  }
}
