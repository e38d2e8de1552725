package dev.cuboid.internal.raw;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY2D;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY3D;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY3D_PEER;
import dev.cuboid.jcuda.driver.CUarray;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/**
 * The copies that can have host memory on a side. Each checks the range, then takes the transfer
 * engine if that memory is on the Java heap, and otherwise the driver's function of the same name.
 */
public final class Copies {
  private Copies() {}

  public static int cuMemcpyHtoD(Call call, CUdeviceptr destination, Pointer source, long bytes) {
    if (isOnHeap(source)) {
      return HeapCopies.run(call, RowCopies.row(destination, source, bytes), null);
    }
    return Cu.cuMemcpyHtoD_v2(Pointers.address(destination), source(call, source, bytes), bytes);
  }

  public static int cuMemcpyHtoDAsync(
      Call call, CUdeviceptr destination, Pointer source, long bytes, @Nullable CUstream stream) {
    if (isOnHeap(source)) {
      return HeapCopies.run(call, RowCopies.row(destination, source, bytes), stream);
    }
    return Cu.cuMemcpyHtoDAsync_v2(
        Pointers.address(destination),
        source(call, source, bytes),
        bytes,
        GraphOwner.stream(call, stream));
  }

  public static int cuMemcpyDtoH(Call call, Pointer destination, CUdeviceptr source, long bytes) {
    if (isOnHeap(destination)) {
      return HeapCopies.run(call, RowCopies.row(destination, source, bytes), null);
    }
    return Cu.cuMemcpyDtoH_v2(
        destination(call, destination, bytes), Pointers.address(source), bytes);
  }

  public static int cuMemcpyDtoHAsync(
      Call call, Pointer destination, CUdeviceptr source, long bytes, @Nullable CUstream stream) {
    if (isOnHeap(destination)) {
      return HeapCopies.run(call, RowCopies.row(destination, source, bytes), stream);
    }
    return Cu.cuMemcpyDtoHAsync_v2(
        destination(call, destination, bytes),
        Pointers.address(source),
        bytes,
        GraphOwner.stream(call, stream));
  }

  public static int cuMemcpyHtoA(
      Call call, CUarray destination, long offset, Pointer source, long bytes) {
    if (isOnHeap(source)) {
      return HeapCopies.run(call, RowCopies.row(destination, offset, source, bytes), null);
    }
    return Cu.cuMemcpyHtoA_v2(
        Pointers.address(destination), offset, source(call, source, bytes), bytes);
  }

  public static int cuMemcpyHtoAAsync(
      Call call,
      CUarray destination,
      long offset,
      Pointer source,
      long bytes,
      @Nullable CUstream stream) {
    if (isOnHeap(source)) {
      return HeapCopies.run(call, RowCopies.row(destination, offset, source, bytes), stream);
    }
    return Cu.cuMemcpyHtoAAsync_v2(
        Pointers.address(destination),
        offset,
        source(call, source, bytes),
        bytes,
        GraphOwner.stream(call, stream));
  }

  public static int cuMemcpyAtoH(
      Call call, Pointer destination, CUarray source, long offset, long bytes) {
    if (isOnHeap(destination)) {
      return HeapCopies.run(call, RowCopies.row(destination, source, offset, bytes), null);
    }
    return Cu.cuMemcpyAtoH_v2(
        destination(call, destination, bytes), Pointers.address(source), offset, bytes);
  }

  public static int cuMemcpyAtoHAsync(
      Call call,
      Pointer destination,
      CUarray source,
      long offset,
      long bytes,
      @Nullable CUstream stream) {
    if (isOnHeap(destination)) {
      return HeapCopies.run(call, RowCopies.row(destination, source, offset, bytes), stream);
    }
    return Cu.cuMemcpyAtoHAsync_v2(
        destination(call, destination, bytes),
        Pointers.address(source),
        offset,
        bytes,
        GraphOwner.stream(call, stream));
  }

  public static int cuMemcpy2D(Call call, CUDA_MEMCPY2D copy) {
    CUDA_MEMCPY3D box = asBox(copy);
    return touchesHeap(box)
        ? HeapCopies.run(call, box, null)
        : Cu.cuMemcpy2D_v2(new Codecs.OfCUDA_MEMCPY2D().pass(call, copy, Access.IN));
  }

  public static int cuMemcpy2DUnaligned(Call call, CUDA_MEMCPY2D copy) {
    CUDA_MEMCPY3D box = asBox(copy);
    return touchesHeap(box)
        ? HeapCopies.run(call, box, null)
        : Cu.cuMemcpy2DUnaligned_v2(new Codecs.OfCUDA_MEMCPY2D().pass(call, copy, Access.IN));
  }

  public static int cuMemcpy2DAsync(Call call, CUDA_MEMCPY2D copy, @Nullable CUstream stream) {
    CUDA_MEMCPY3D box = asBox(copy);
    return touchesHeap(box)
        ? HeapCopies.run(call, box, stream)
        : Cu.cuMemcpy2DAsync_v2(
            new Codecs.OfCUDA_MEMCPY2D().pass(call, copy, Access.IN),
            GraphOwner.stream(call, stream));
  }

  public static int cuMemcpy3D(Call call, CUDA_MEMCPY3D copy) {
    return touchesHeap(copy)
        ? HeapCopies.run(call, copy, null)
        : Cu.cuMemcpy3D_v2(new Codecs.OfCUDA_MEMCPY3D().pass(call, copy, Access.IN));
  }

  public static int cuMemcpy3DAsync(Call call, CUDA_MEMCPY3D copy, @Nullable CUstream stream) {
    return touchesHeap(copy)
        ? HeapCopies.run(call, copy, stream)
        : Cu.cuMemcpy3DAsync_v2(
            new Codecs.OfCUDA_MEMCPY3D().pass(call, copy, Access.IN),
            GraphOwner.stream(call, stream));
  }

  public static int cuMemcpy3DPeer(Call call, CUDA_MEMCPY3D_PEER copy) {
    CUDA_MEMCPY3D box = asBox(copy);
    return touchesHeap(box)
        ? HeapCopies.run(call, box, null)
        : Cu.cuMemcpy3DPeer(new Codecs.OfCUDA_MEMCPY3D_PEER().pass(call, copy, Access.IN));
  }

  public static int cuMemcpy3DPeerAsync(
      Call call, CUDA_MEMCPY3D_PEER copy, @Nullable CUstream stream) {
    CUDA_MEMCPY3D box = asBox(copy);
    return touchesHeap(box)
        ? HeapCopies.run(call, box, stream)
        : Cu.cuMemcpy3DPeerAsync(
            new Codecs.OfCUDA_MEMCPY3D_PEER().pass(call, copy, Access.IN),
            GraphOwner.stream(call, stream));
  }

  // The codecs lay out srcHost and dstHost through these, for graph nodes as for copies.

  static long keptSource(Call call, CUDA_MEMCPY2D copy) {
    return HostSide.source(asBox(copy)).address(call);
  }

  static long keptDestination(Call call, CUDA_MEMCPY2D copy) {
    return HostSide.destination(asBox(copy)).address(call);
  }

  static long keptSource(Call call, CUDA_MEMCPY3D copy) {
    return HostSide.source(copy).address(call);
  }

  static long keptDestination(Call call, CUDA_MEMCPY3D copy) {
    return HostSide.destination(copy).address(call);
  }

  static long keptSource(Call call, CUDA_MEMCPY3D_PEER copy) {
    return HostSide.source(asBox(copy)).address(call);
  }

  static long keptDestination(Call call, CUDA_MEMCPY3D_PEER copy) {
    return HostSide.destination(asBox(copy)).address(call);
  }

  private static long source(Call call, Pointer host, long bytes) {
    return PointerArguments.bytes(call, host, bytes, Access.IN, "srcHost");
  }

  private static long destination(Call call, Pointer host, long bytes) {
    return PointerArguments.bytes(call, host, bytes, Access.OUT, "dstHost");
  }

  private static CUDA_MEMCPY3D asBox(CUDA_MEMCPY2D copy) {
    CUDA_MEMCPY3D box = Codecs.asCUDA_MEMCPY3D(copy);
    box.Depth = 1;
    return box;
  }

  private static CUDA_MEMCPY3D asBox(CUDA_MEMCPY3D_PEER copy) {
    return Codecs.asCUDA_MEMCPY3D(copy);
  }

  private static boolean isOnHeap(Pointer pointer) {
    return Pointers.target(pointer).isOnHeap();
  }

  private static boolean touchesHeap(CUDA_MEMCPY3D copy) {
    return HostSide.source(copy).start().isOnHeap()
        || HostSide.destination(copy).start().isOnHeap();
  }
}
