package dev.cuboid.internal.raw;

import static dev.cuboid.internal.natives.CuConst.CUDA_SUCCESS;
import static dev.cuboid.internal.natives.CuConst.CU_GRAPH_USER_OBJECT_MOVE;
import static dev.cuboid.internal.natives.CuConst.CU_STREAM_CAPTURE_STATUS_ACTIVE;
import static dev.cuboid.internal.natives.CuConst.CU_USER_OBJECT_NO_DESTRUCTOR_SYNC;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.natives.Upcalls;
import dev.cuboid.jcuda.driver.CUgraph;
import dev.cuboid.jcuda.driver.CUhostFn;
import dev.cuboid.jcuda.driver.CUstream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Registers the functions of graphs' host nodes, which may run any number of times. */
public final class HostNodes {
  /** Those whose end we cannot learn of, so that adding one again costs nothing. */
  private static final Map<HostFunction, Long> PERMANENT = new ConcurrentHashMap<>();

  private HostNodes() {}

  /** The graph argument of a call that adds a node. It comes before the node's parameters. */
  public static long owner(Call call, CUgraph graph) {
    call.graph = Pointers.address(graph);
    return call.graph;
  }

  /** Whether the stream is being captured. If so, its graph becomes the call's. */
  static boolean isCaptured(Call call, @Nullable CUstream stream) {
    Scratch scratch = call.scratch();
    long handle = Pointers.address(stream);
    long status = scratch.allocate(Integer.BYTES);
    if (Cu.cuStreamIsCapturing(handle, status) != CUDA_SUCCESS
        || scratch.getInt(status) != CU_STREAM_CAPTURE_STATUS_ACTIVE) {
      return false;
    }
    long graph = scratch.allocate(Long.BYTES);
    if (Cu.cuStreamGetCaptureInfo_v3(handle, status, 0, graph, 0, 0, 0) == CUDA_SUCCESS) {
      call.graph = scratch.getLong(graph);
    }
    return true;
  }

  /** Returns the node's native user data. */
  static long register(Call call, @Nullable Object userData, @Nullable CUhostFn function) {
    if (function == null) {
      return 0;
    }
    HostFunction host = new HostFunction(function, userData);
    if (call.graph != 0) {
      long id = Upcalls.register(host);
      if (releaseWithGraph(call, id)) {
        return id;
      }
      Upcalls.unregister(id);
    }
    return PERMANENT.computeIfAbsent(host, Upcalls::register);
  }

  /** Gives the graph a user object, which the driver shares with its clones and instances. */
  private static boolean releaseWithGraph(Call call, long id) {
    long release = Upcalls.registerOnce(new HostFunction(unused -> Upcalls.unregister(id), null));
    long trampoline = Upcalls.trampoline(Upcalls.Kind.HOST_FUNCTION);
    long slot = call.scratch().allocate(Long.BYTES);
    if (Cu.cuUserObjectCreate(slot, release, trampoline, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC)
        != CUDA_SUCCESS) {
      Upcalls.unregister(release);
      return false;
    }
    long object = call.scratch().getLong(slot);
    if (Cu.cuGraphRetainUserObject(call.graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE)
        != CUDA_SUCCESS) {
      Cu.cuUserObjectRelease(object, 1);
      return false;
    }
    return true;
  }

  static @Nullable CUhostFn function(long id) {
    return Upcalls.handler(id) instanceof HostFunction host ? host.function() : null;
  }

  static @Nullable Object userData(long id) {
    return Upcalls.handler(id) instanceof HostFunction host ? host.userData() : null;
  }
}
