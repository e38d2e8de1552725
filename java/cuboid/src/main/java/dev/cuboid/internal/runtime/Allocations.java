package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.natives.CuConst.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
import static dev.cuboid.internal.natives.CuConst.CU_POINTER_ATTRIBUTE_DEVICE_POINTER;
import static dev.cuboid.internal.natives.CuConst.CU_POINTER_ATTRIBUTE_IS_MANAGED;
import static dev.cuboid.internal.natives.CuConst.CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
import static dev.cuboid.internal.natives.RuntimeConst.cudaInvalidDeviceId;
import static dev.cuboid.internal.runtime.Failure.check;
import static dev.cuboid.internal.runtime.Failure.require;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidValue;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorMemoryAllocation;
import static dev.cuboid.jcuda.runtime.cudaError.cudaSuccess;
import static dev.cuboid.jcuda.runtime.cudaMemoryType.cudaMemoryTypeDevice;
import static dev.cuboid.jcuda.runtime.cudaMemoryType.cudaMemoryTypeManaged;
import static dev.cuboid.jcuda.runtime.cudaMemoryType.cudaMemoryTypeUnregistered;

import dev.cuboid.internal.SpareMemory;
import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.raw.Access;
import dev.cuboid.internal.raw.ArrayArguments;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.HandleCodec;
import dev.cuboid.internal.raw.HostMemory;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.runtime.cudaExtent;
import dev.cuboid.jcuda.runtime.cudaPitchedPtr;
import dev.cuboid.jcuda.runtime.cudaPointerAttributes;

/** Linear memory. Unlike the driver, the runtime answers a size of zero with the null pointer. */
public final class Allocations {
  /** The narrowest access that the driver plans a pitch for. */
  private static final int PITCH_ELEMENT_BYTES = 4;

  private Allocations() {}

  public static int cudaMalloc(Call call, Pointer result, long bytes) {
    long slot = HandleCodec.output(call, result);
    return bytes == 0 ? cudaSuccess : SpareMemory.callWithRoom(() -> Cu.cuMemAlloc_v2(slot, bytes));
  }

  public static int cudaMallocManaged(Call call, Pointer result, long bytes, int flags) {
    long slot = HostMemory.allocated(call, result, bytes);
    return bytes == 0 ? cudaSuccess : Cu.cuMemAllocManaged(slot, bytes, flags);
  }

  public static int cudaHostAlloc(Call call, Pointer result, long bytes, int flags) {
    long slot = HostMemory.allocated(call, result, bytes);
    return bytes == 0 ? cudaSuccess : Cu.cuMemHostAlloc(slot, bytes, flags);
  }

  public static int cudaMallocPitch(
      Call call, Pointer result, long[] pitch, long widthBytes, long height) {
    long pitchSlot = ArrayArguments.pass(call, pitch, 1, Access.OUT, "pitch");
    return allocatePitched(call, result, pitchSlot, widthBytes, height);
  }

  public static int cudaMalloc3D(Call call, cudaPitchedPtr result, cudaExtent extent) {
    require((extent.height | extent.depth) >= 0, cudaErrorInvalidValue);
    long rows = extent.height * extent.depth;
    boolean overflows = Math.multiplyHigh(extent.height, extent.depth) != 0 || rows < 0;
    require(!overflows, cudaErrorMemoryAllocation);
    Pointer pointer = result.ptr == null ? new Pointer() : result.ptr;
    long pitchSlot = call.scratch().allocate(Long.BYTES);
    check(allocatePitched(call, pointer, pitchSlot, extent.width, rows));
    result.ptr = pointer;
    result.pitch = call.scratch().getLong(pitchSlot);
    result.xsize = extent.width;
    result.ysize = extent.height;
    return cudaSuccess;
  }

  private static int allocatePitched(
      Call call, Pointer result, long pitchSlot, long widthBytes, long rows) {
    long slot = HandleCodec.output(call, result);
    if (widthBytes == 0 || rows == 0) {
      call.scratch().putLong(pitchSlot, 0);
      return cudaSuccess;
    }
    return SpareMemory.callWithRoom(
        () -> Cu.cuMemAllocPitch_v2(slot, pitchSlot, widthBytes, rows, PITCH_ELEMENT_BYTES));
  }

  /** Maps an OpenGL buffer. The driver also gives its size, which the runtime drops. */
  public static int mapBuffer(Call call, Pointer result, int buffer, Order order) {
    long size = call.scratch().allocate(Long.BYTES);
    return order.async()
        ? Cu.cuGLMapBufferObjectAsync_v2(
            HandleCodec.output(call, result), size, buffer, order.stream())
        : Cu.cuGLMapBufferObject_v2(HandleCodec.output(call, result), size, buffer);
  }

  public static int cudaPointerGetAttributes(
      Call call, cudaPointerAttributes into, Pointer pointer) {
    long address = Pointers.target(pointer).isOnHeap() ? 0 : Pointers.address(pointer);
    int memoryType = (int) attribute(call, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address);
    boolean registered = memoryType != cudaMemoryTypeUnregistered;
    int device = (int) attribute(call, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address);
    long onDevice = attribute(call, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, address);
    into.isManaged = (int) attribute(call, CU_POINTER_ATTRIBUTE_IS_MANAGED, address);
    into.memoryType = memoryType;
    into.type = into.isManaged != 0 ? cudaMemoryTypeManaged : memoryType;
    into.device = registered ? device : cudaInvalidDeviceId;
    into.devicePointer = Interop.wrap(new Pointer(), onDevice);
    into.hostPointer =
        into.type == cudaMemoryTypeDevice ? new Pointer() : pointer.withByteOffset(0);
    return cudaSuccess;
  }

  private static long attribute(Call call, int attribute, long address) {
    long value = call.scratch().allocate(Long.BYTES);
    if (address != 0) {
      check(HostMemory.attribute(call.scratch(), value, attribute, address));
    }
    return call.scratch().getLong(value);
  }
}
