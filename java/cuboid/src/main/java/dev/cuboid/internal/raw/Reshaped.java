package dev.cuboid.internal.raw;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_EXT_SEM_SIGNAL_NODE_PARAMS;
import dev.cuboid.jcuda.driver.CUDA_EXT_SEM_WAIT_NODE_PARAMS;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUgraph;
import dev.cuboid.jcuda.driver.CUgraphEdgeData;
import dev.cuboid.jcuda.driver.CUgraphExec;
import dev.cuboid.jcuda.driver.CUgraphNode;
import dev.cuboid.jcuda.driver.CUstream;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Calls whose Java parameters have another shape than the generator would give them. */
public final class Reshaped {
  private Reshaped() {}

  public static int cuMemRangeGetAttributes(
      Call call,
      Pointer[] data,
      long[] sizes,
      int[] attributes,
      long count,
      CUdeviceptr start,
      long bytes) {
    long stagedSizes = ArrayArguments.pass(call, sizes, count, Access.IN, "dataSizes");
    long table =
        PointerTables.stage(
            call,
            Pointer.to(data),
            count,
            "data",
            (element, index) -> {
              Target target = Pointers.target(Objects.requireNonNull(element, "data has a null"));
              return PointerArguments.bytes(call, target, sizes[index], Access.OUT, "data");
            });
    long stagedAttributes = ArrayArguments.pass(call, attributes, count, Access.IN, "attributes");
    return Cu.cuMemRangeGetAttributes(
        table,
        stagedSizes,
        stagedAttributes,
        /* numAttributes= */ count,
        Pointers.address(start),
        /* count= */ bytes);
  }

  public static int cuStreamGetCaptureInfo(
      Call call,
      @Nullable CUstream stream,
      int[] status,
      long @Nullable [] id,
      @Nullable CUgraph graph,
      CUgraphNode @Nullable [][] dependencies,
      CUgraphEdgeData @Nullable [][] edges,
      long @Nullable [] dependencyCount) {
    long[] count = dependencyCount == null ? new long[1] : dependencyCount;
    long countSlot = ArrayArguments.pass(call, count, 1, Access.OUT, "numDependencies_out");
    Codec<CUgraphNode> nodes = new HandleCodec<>(Long.BYTES, CUgraphNode::new);
    return Cu.cuStreamGetCaptureInfo_v3(
        Pointers.address(stream),
        ArrayArguments.pass(call, status, 1, Access.OUT, "captureStatus_out"),
        ArrayArguments.pass(call, id, 1, Access.OUT, "id_out"),
        HandleCodec.output(call, graph),
        driverArray(call, nodes, dependencies, count, CUgraphNode[]::new),
        driverArray(call, new Codecs.OfCUgraphEdgeData(), edges, count, CUgraphEdgeData[]::new),
        countSlot);
  }

  /** An out-parameter that the driver points at an array of its own. */
  private static <T> long driverArray(
      Call call, Codec<T> codec, T @Nullable [][] result, long[] count, IntFunction<T[]> make) {
    if (result == null) {
      return 0;
    }
    ArrayArguments.checkLength(call, result.length, 1, "an output array");
    long slot = call.scratch().allocate(Long.BYTES);
    call.onSuccess(() -> result[0] = codec.getAll(call, slot, count[0], null, make));
    return slot;
  }

  public static int cuGraphExecExternalSemaphoresSignalNodeSetParams(
      Call call, CUgraphExec graph, CUgraphNode node, CUDA_EXT_SEM_SIGNAL_NODE_PARAMS[] params) {
    return Cu.cuGraphExecExternalSemaphoresSignalNodeSetParams(
        Pointers.address(graph),
        Pointers.address(node),
        new Codecs.OfCUDA_EXT_SEM_SIGNAL_NODE_PARAMS().putAll(call, params, 1, "nodeParams"));
  }

  public static int cuGraphExecExternalSemaphoresWaitNodeSetParams(
      Call call, CUgraphExec graph, CUgraphNode node, CUDA_EXT_SEM_WAIT_NODE_PARAMS[] params) {
    return Cu.cuGraphExecExternalSemaphoresWaitNodeSetParams(
        Pointers.address(graph),
        Pointers.address(node),
        new Codecs.OfCUDA_EXT_SEM_WAIT_NODE_PARAMS().putAll(call, params, 1, "nodeParams"));
  }
}
