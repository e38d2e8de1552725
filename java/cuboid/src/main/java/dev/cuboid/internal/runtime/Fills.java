package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.runtime.Failure.check;
import static dev.cuboid.internal.runtime.Failure.require;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidValue;
import static dev.cuboid.jcuda.runtime.cudaError.cudaSuccess;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.PointerArguments;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.runtime.cudaExtent;
import dev.cuboid.jcuda.runtime.cudaPitchedPtr;
import java.util.Objects;

/** The memsets. Each sets bytes to the low eight bits of a value. */
public final class Fills {
  private Fills() {}

  public static int row(Call call, Pointer start, int value, long bytes, Order order) {
    long address = PointerArguments.kept(call, start, "devPtr");
    if (bytes == 0) {
      return cudaSuccess;
    }
    return order.async()
        ? Cu.cuMemsetD8Async(address, (byte) value, bytes, order.stream())
        : Cu.cuMemsetD8_v2(address, (byte) value, bytes);
  }

  public static int rectangle(
      Call call, Pointer start, long pitch, int value, long width, long height, Order order) {
    if (width == 0 || height == 0 || height == 1) {
      return row(call, start, value, width * height, order);
    }
    long address = PointerArguments.kept(call, start, "devPtr");
    return order.async()
        ? Cu.cuMemsetD2D8Async(address, pitch, (byte) value, width, height, order.stream())
        : Cu.cuMemsetD2D8_v2(address, pitch, (byte) value, width, height);
  }

  public static int box(Call call, cudaPitchedPtr memory, int value, cudaExtent size, Order order) {
    if (size.width == 0 || size.height == 0 || size.depth == 0) {
      return cudaSuccess;
    }
    Pointer start = Objects.requireNonNull(memory.ptr, "pitchedDevPtr.ptr is null");
    if (size.depth == 1) {
      return rectangle(call, start, memory.pitch, value, size.width, size.height, order);
    }
    require(
        size.depth > 0 && size.height > 0 && size.height <= memory.ysize, cudaErrorInvalidValue);
    require(
        memory.pitch > 0 && size.depth <= Long.MAX_VALUE / memory.pitch / memory.ysize,
        cudaErrorInvalidValue);
    if (size.height == memory.ysize) {
      return rectangle(
          call, start, memory.pitch, value, size.width, size.height * size.depth, order);
    }
    // Last slice first, so that a box that overruns its memory is refused with nothing changed.
    for (long z = size.depth - 1; z >= 0; z--) {
      Pointer slice = start.withByteOffset(z * memory.ysize * memory.pitch);
      check(rectangle(call, slice, memory.pitch, value, size.width, size.height, order));
    }
    return cudaSuccess;
  }
}
