package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_ARRAY;
import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_DEVICE;
import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_HOST;
import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_UNIFIED;
import static dev.cuboid.internal.runtime.Failure.require;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidMemcpyDirection;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidPitchValue;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidResourceHandle;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidValue;

import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.PointerArguments;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY3D;
import dev.cuboid.jcuda.driver.CUarray;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.runtime.cudaArray;
import dev.cuboid.jcuda.runtime.cudaPitchedPtr;
import dev.cuboid.jcuda.runtime.cudaPos;
import org.jspecify.annotations.Nullable;

/**
 * The source or the destination of a copy: a place in linear memory or in a CUDA array.
 *
 * @param x in bytes
 * @param rows from one slice to the next
 */
public record Side(
    @Nullable Pointer pointer, long array, long x, long y, long z, long pitch, long rows) {

  static Side linear(Pointer pointer, long pitch) {
    return new Side(pointer, 0, 0, 0, 0, pitch, 0);
  }

  static Side array(cudaArray array, long x, long y) {
    require(Pointers.address(array) != 0, cudaErrorInvalidResourceHandle);
    return new Side(null, Pointers.address(array), x, y, 0, 0, 0);
  }

  /** A side of a 3D copy, which names an array or a pointer but not both. */
  static Side of(@Nullable cudaArray array, @Nullable cudaPitchedPtr memory, @Nullable cudaPos at) {
    cudaPos origin = at == null ? new cudaPos() : at;
    long handle = Pointers.address(array);
    if (memory == null || Pointers.target(memory.ptr).isSamePlace(Target.NULL)) {
      require(handle != 0, cudaErrorInvalidValue);
      long x = CudaArrays.bytes(origin.x, CudaArrays.elementBytes(handle));
      return new Side(null, handle, x, origin.y, origin.z, 0, 0);
    }
    require(handle == 0, cudaErrorInvalidValue);
    return new Side(memory.ptr, 0, origin.x, origin.y, origin.z, memory.pitch, memory.ysize);
  }

  /** The same address, under the driver's type. */
  public static CUdeviceptr device(Call call, @Nullable Pointer pointer) {
    return Interop.wrap(
        new CUdeviceptr(), PointerArguments.kept(call, pointer, "a device pointer"));
  }

  /** Refuses rows or slices that would overlap. A single one needs no pitch. */
  void checkHolds(long width, long height, long depth) {
    if (pointer != null) {
      require(pitch >= width || (height == 1 && depth == 1), cudaErrorInvalidPitchValue);
      require(pitch >= width || pitch == 0, cudaErrorInvalidValue);
      require(rows >= height || depth == 1, cudaErrorInvalidPitchValue);
    }
  }

  void writeAsSource(Call call, CUDA_MEMCPY3D copy, Direction direction) {
    copy.srcMemoryType = memoryType(direction.source);
    copy.srcArray = Interop.wrap(new CUarray(), array);
    copy.srcHost = pointer;
    copy.srcDevice = copy.srcMemoryType == CU_MEMORYTYPE_HOST ? null : device(call, pointer);
    copy.srcXInBytes = x;
    copy.srcY = y;
    copy.srcZ = z;
    copy.srcPitch = usablePitch(copy);
    copy.srcHeight = usableRows(copy);
  }

  void writeAsDestination(Call call, CUDA_MEMCPY3D copy, Direction direction) {
    copy.dstMemoryType = memoryType(direction.destination);
    copy.dstArray = Interop.wrap(new CUarray(), array);
    copy.dstHost = pointer;
    copy.dstDevice = copy.dstMemoryType == CU_MEMORYTYPE_HOST ? null : device(call, pointer);
    copy.dstXInBytes = x;
    copy.dstY = y;
    copy.dstZ = z;
    copy.dstPitch = usablePitch(copy);
    copy.dstHeight = usableRows(copy);
  }

  /** The driver checks even a pitch that plays no part, unless it is zero. */
  private long usablePitch(CUDA_MEMCPY3D copy) {
    return copy.Height == 1 && copy.Depth == 1 && y == 0 && z == 0 ? 0 : pitch;
  }

  private long usableRows(CUDA_MEMCPY3D copy) {
    return copy.Depth == 1 && z == 0 ? 0 : rows;
  }

  /** Memory of known size counts as the host's, since that is what gets its range checked. */
  private int memoryType(int claimed) {
    if (pointer == null) {
      require(claimed != CU_MEMORYTYPE_HOST, cudaErrorInvalidMemcpyDirection);
      return CU_MEMORYTYPE_ARRAY;
    }
    Target target = Pointers.target(pointer);
    require(!target.isOnHeap() || claimed != CU_MEMORYTYPE_DEVICE, cudaErrorInvalidValue);
    require(!target.isSamePlace(Target.NULL), cudaErrorInvalidValue);
    if (target.memory() != null) {
      return CU_MEMORYTYPE_HOST;
    }
    // If a device pointer is mistaken for the host's, the driver notices and does not crash.
    return claimed == CU_MEMORYTYPE_HOST ? CU_MEMORYTYPE_UNIFIED : claimed;
  }
}
