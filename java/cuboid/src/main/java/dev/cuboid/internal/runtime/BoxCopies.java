package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.runtime.Failure.require;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidValue;
import static dev.cuboid.jcuda.runtime.cudaError.cudaSuccess;

import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.Codecs;
import dev.cuboid.internal.raw.Copies;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY3D;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY3D_PEER;
import dev.cuboid.jcuda.driver.CUcontext;
import dev.cuboid.jcuda.runtime.cudaArray;
import dev.cuboid.jcuda.runtime.cudaExtent;
import dev.cuboid.jcuda.runtime.cudaMemcpy3DParms;
import dev.cuboid.jcuda.runtime.cudaMemcpy3DPeerParms;
import java.util.Objects;
import java.util.stream.LongStream;

/** The 2D and 3D copies, each restated as the driver's 3D copy and routed as that one is. */
public final class BoxCopies {
  private BoxCopies() {}

  public static int rectangle(
      Call call,
      Pointer destination,
      long destinationPitch,
      Pointer source,
      long sourcePitch,
      long width,
      long height,
      int kind,
      Order order) {
    Side to = Side.linear(destination, destinationPitch);
    return copy(
        call, to, Side.linear(source, sourcePitch), new cudaExtent(width, height, 1), kind, order);
  }

  public static int toArray(
      Call call,
      cudaArray destination,
      long x,
      long y,
      Pointer source,
      long pitch,
      long width,
      long height,
      int kind,
      Order order) {
    Side to = Side.array(destination, x, y);
    return copy(
        call, to, Side.linear(source, pitch), new cudaExtent(width, height, 1), kind, order);
  }

  public static int fromArray(
      Call call,
      Pointer destination,
      long pitch,
      cudaArray source,
      long x,
      long y,
      long width,
      long height,
      int kind,
      Order order) {
    Side to = Side.linear(destination, pitch);
    return copy(call, to, Side.array(source, x, y), new cudaExtent(width, height, 1), kind, order);
  }

  public static int betweenArrays(
      Call call,
      cudaArray destination,
      long toX,
      long toY,
      cudaArray source,
      long fromX,
      long fromY,
      long width,
      long height,
      int kind,
      Order order) {
    Side to = Side.array(destination, toX, toY);
    return copy(
        call, to, Side.array(source, fromX, fromY), new cudaExtent(width, height, 1), kind, order);
  }

  public static int box(Call call, cudaMemcpy3DParms copy, Order order) {
    Side to = Side.of(copy.dstArray, copy.dstPtr, copy.dstPos);
    Side from = Side.of(copy.srcArray, copy.srcPtr, copy.srcPos);
    return copy(call, to, from, inBytes(copy.extent, to, from), copy.kind, order);
  }

  public static int peerBox(Call call, cudaMemcpy3DPeerParms copy, Order order) {
    Side to = Side.of(copy.dstArray, copy.dstPtr, copy.dstPos);
    Side from = Side.of(copy.srcArray, copy.srcPtr, copy.srcPos);
    cudaExtent size = inBytes(copy.extent, to, from);
    if (isEmpty(size)) {
      return cudaSuccess;
    }
    CUDA_MEMCPY3D_PEER peer =
        Codecs.asCUDA_MEMCPY3D_PEER(describe(call, to, from, size, Direction.DEVICE_TO_DEVICE));
    peer.dstContext = Interop.wrap(new CUcontext(), Contexts.primary(call, copy.dstDevice));
    peer.srcContext = Interop.wrap(new CUcontext(), Contexts.primary(call, copy.srcDevice));
    return order.async()
        ? Copies.cuMemcpy3DPeerAsync(call, peer, order.driverStream())
        : Copies.cuMemcpy3DPeer(call, peer);
  }

  /** The width counts elements if a CUDA array takes part, and otherwise bytes. */
  private static cudaExtent inBytes(cudaExtent extent, Side to, Side from) {
    Objects.requireNonNull(extent, "the copy's extent is null");
    int[] elementBytes =
        LongStream.of(to.array(), from.array())
            .filter(array -> array != 0)
            .mapToInt(array -> CudaArrays.elementBytes(array))
            .distinct()
            .toArray();
    require(elementBytes.length < 2, cudaErrorInvalidValue);
    long width = CudaArrays.bytes(extent.width, elementBytes.length == 0 ? 1 : elementBytes[0]);
    return new cudaExtent(width, extent.height, extent.depth);
  }

  /** Copies a box whose width is in bytes. */
  static int copy(Call call, Side to, Side from, cudaExtent size, int kind, Order order) {
    if (isEmpty(size)) {
      return cudaSuccess;
    }
    CUDA_MEMCPY3D copy = describe(call, to, from, size, Direction.of(kind));
    return order.async()
        ? Copies.cuMemcpy3DAsync(call, copy, order.driverStream())
        : Copies.cuMemcpy3D(call, copy);
  }

  private static boolean isEmpty(cudaExtent size) {
    return size.width == 0 || size.height == 0 || size.depth == 0;
  }

  private static CUDA_MEMCPY3D describe(
      Call call, Side to, Side from, cudaExtent size, Direction direction) {
    require((size.width | size.height | size.depth) >= 0, cudaErrorInvalidValue);
    CUDA_MEMCPY3D copy = new CUDA_MEMCPY3D();
    copy.WidthInBytes = size.width;
    copy.Height = size.height;
    copy.Depth = size.depth;
    from.writeAsSource(call, copy, direction);
    to.writeAsDestination(call, copy, direction);
    from.checkHolds(size.width, size.height, size.depth);
    to.checkHolds(size.width, size.height, size.depth);
    return copy;
  }
}
