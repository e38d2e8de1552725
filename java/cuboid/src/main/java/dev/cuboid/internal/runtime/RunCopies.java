package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.runtime.Failure.check;
import static dev.cuboid.internal.runtime.Failure.require;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidMemcpyDirection;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidValue;
import static dev.cuboid.jcuda.runtime.cudaError.cudaSuccess;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToDevice;

import dev.cuboid.internal.SpareMemory;
import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.raw.Access;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.GraphOwner;
import dev.cuboid.internal.raw.PointerArguments;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import dev.cuboid.jcuda.runtime.cudaArray;
import dev.cuboid.jcuda.runtime.cudaExtent;
import java.util.ArrayList;
import java.util.List;

/** The copies of a run of bytes. In a CUDA array, a run wraps from one row to the next. */
public final class RunCopies {
  private RunCopies() {}

  public static int linear(
      Call call, Pointer destination, Pointer source, long bytes, int kind, Order order) {
    Side to = Side.linear(destination, 0);
    Side from = Side.linear(source, 0);
    if (bytes <= 0
        || Pointers.target(destination).isOnHeap()
        || Pointers.target(source).isOnHeap()) {
      return BoxCopies.copy(call, to, from, new cudaExtent(bytes, 1, 1), kind, order);
    }
    // The driver's 3D copy limits the length of a row, and takes longer to set up.
    Direction.of(kind); // Only to refuse an unknown kind: the addresses give the direction.
    long written = PointerArguments.bytes(call, destination, bytes, Access.OUT, "dst");
    long read = PointerArguments.bytes(call, source, bytes, Access.IN, "src");
    require(written != 0 && read != 0, cudaErrorInvalidValue);
    return order.async()
        ? Cu.cuMemcpyAsync(written, read, bytes, GraphOwner.stream(call, order.driverStream()))
        : Cu.cuMemcpy(written, read, bytes);
  }

  public static int peer(
      Call call,
      Pointer destination,
      int toDevice,
      Pointer source,
      int fromDevice,
      long bytes,
      Order order) {
    long to = PointerArguments.kept(call, destination, bytes, Access.OUT, "dst");
    long from = PointerArguments.kept(call, source, bytes, Access.IN, "src");
    long toContext = Contexts.primary(call, toDevice);
    long fromContext = Contexts.primary(call, fromDevice);
    return order.async()
        ? Cu.cuMemcpyPeerAsync(
            to, toContext, from, fromContext, bytes, GraphOwner.stream(call, order.driverStream()))
        : Cu.cuMemcpyPeer(to, toContext, from, fromContext, bytes);
  }

  public static int toArray(
      Call call,
      cudaArray destination,
      long x,
      long y,
      Pointer source,
      long bytes,
      int kind,
      Order order) {
    call.check(Pointers.target(source), bytes, Access.IN, "src");
    for (Piece piece : pieces(destination, x, y, bytes)) {
      check(BoxCopies.copy(call, piece.inArray, piece.in(source), piece.size, kind, order));
    }
    return cudaSuccess;
  }

  public static int fromArray(
      Call call,
      Pointer destination,
      cudaArray source,
      long x,
      long y,
      long bytes,
      int kind,
      Order order) {
    call.check(Pointers.target(destination), bytes, Access.OUT, "dst");
    for (Piece piece : pieces(source, x, y, bytes)) {
      check(BoxCopies.copy(call, piece.in(destination), piece.inArray, piece.size, kind, order));
    }
    return cudaSuccess;
  }

  /** Goes by way of linear memory, since the two arrays wrap at different places. */
  public static int betweenArrays(
      Call call,
      cudaArray destination,
      long toX,
      long toY,
      cudaArray source,
      long fromX,
      long fromY,
      long bytes,
      int kind,
      Order order) {
    require(
        kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
        cudaErrorInvalidMemcpyDirection);
    if (pieces(source, fromX, fromY, bytes).isEmpty()) {
      return cudaSuccess;
    }
    long slot = call.scratch().allocate(Long.BYTES);
    check(SpareMemory.callWithRoom(() -> Cu.cuMemAlloc_v2(slot, bytes)));
    Pointer between = Interop.wrap(new Pointer(), call.scratch().getLong(slot));
    try {
      check(fromArray(call, between, source, fromX, fromY, bytes, kind, order));
      check(toArray(call, destination, toX, toY, between, bytes, kind, order));
      return Cu.cuStreamSynchronize(order.stream());
    } finally {
      Cu.cuMemFree_v2(Pointers.address(between));
    }
  }

  /** A rectangle of the array, which starts {@code offset} bytes into the run. */
  private record Piece(Side inArray, long offset, cudaExtent size) {
    Side in(Pointer run) {
      return Side.linear(run.withByteOffset(offset), size.width);
    }
  }

  /** At most three: the end of a row, whole rows, and the start of a row. */
  private static List<Piece> pieces(cudaArray array, long x, long y, long bytes) {
    CUDA_ARRAY3D_DESCRIPTOR shape = CudaArrays.describe(Side.array(array, x, y).array());
    long rowBytes = shape.Width * ChannelFormat.of(shape.Format, shape.NumChannels).elementBytes();
    long rows = Math.max(shape.Height, 1);
    require((x | y | bytes) >= 0 && x < rowBytes && y < rows, cudaErrorInvalidValue);
    require(bytes <= (rows - y) * rowBytes - x, cudaErrorInvalidValue);
    List<Piece> pieces = new ArrayList<>();
    for (long done = 0; done < bytes; ) {
      long column = (x + done) % rowBytes;
      long width = Math.min(bytes - done, rowBytes - column);
      long height = width == rowBytes ? (bytes - done) / rowBytes : 1;
      Side place = Side.array(array, column, y + (x + done) / rowBytes);
      pieces.add(new Piece(place, done, new cudaExtent(width, height, 1)));
      done += width * height;
    }
    return pieces;
  }
}
