package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
import static dev.cuboid.jcuda.driver.CUstream_flags.CU_STREAM_DEFAULT;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuGraphDestroy;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuGraphInstantiateWithFlags;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuGraphLaunch;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuLaunchKernel;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAllocHost;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamSynchronize;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUgraph;
import dev.cuboid.jcuda.driver.CUgraphExec;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.jcuda.utils.KernelLauncher;
import java.util.Objects;

/** Captures a launch and a copy as a graph, and replays that with one call each time. */
public final class GraphReplay {
  private static final String SOURCE =
      "extern \"C\" __global__ void twice(float* values) { values[threadIdx.x] *= 2; }";
  private static final int LENGTH = 32;
  private static final int REPLAYS = 5;

  private GraphReplay() {}

  public static void main(String[] arguments) {
    try (SampleContext context = new SampleContext()) {
      CUfunction twice = new CUfunction();
      cuModuleGetFunction(twice, KernelLauncher.compile(SOURCE, "twice").getModule(), "twice");
      CUdeviceptr values = Floats.upload(Floats.of(LENGTH, i -> i));
      // A graph keeps its addresses, so its host memory is pinned and not a Java array.
      Pointer onHost = new Pointer();
      cuMemAllocHost(onHost, Floats.bytes(LENGTH));
      CUstream stream = new CUstream();
      cuStreamCreate(stream, CU_STREAM_DEFAULT);

      cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
      cuLaunchKernel(twice, 1, 1, 1, LENGTH, 1, 1, 0, stream, Pointer.to(Pointer.to(values)), null);
      cuMemcpyDtoHAsync(onHost, values, Floats.bytes(LENGTH), stream);
      CUgraph graph = new CUgraph();
      cuStreamEndCapture(stream, graph);

      CUgraphExec executable = new CUgraphExec();
      cuGraphInstantiateWithFlags(executable, graph, 0);
      for (int replay = 0; replay < REPLAYS; replay++) {
        cuGraphLaunch(executable, stream);
      }
      cuStreamSynchronize(stream);
      cuGraphExecDestroy(executable);
      cuGraphDestroy(graph);

      float[] result = new float[LENGTH];
      Objects.requireNonNull(onHost.getByteBuffer()).asFloatBuffer().get(result);
      Floats.check("the replays", Floats.of(LENGTH, i -> i << REPLAYS), result);
    }
  }
}
