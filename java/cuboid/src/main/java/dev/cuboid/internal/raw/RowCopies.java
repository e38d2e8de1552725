package dev.cuboid.internal.raw;

import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_ARRAY;
import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_DEVICE;
import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_HOST;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY3D;
import dev.cuboid.jcuda.driver.CUarray;
import dev.cuboid.jcuda.driver.CUdeviceptr;

/** Restates one-dimensional copies as a {@link CUDA_MEMCPY3D}. */
final class RowCopies {
  private RowCopies() {}

  static CUDA_MEMCPY3D row(long bytes) {
    CUDA_MEMCPY3D box = new CUDA_MEMCPY3D();
    box.WidthInBytes = bytes;
    box.Height = 1;
    box.Depth = 1;
    return box;
  }

  static CUDA_MEMCPY3D row(CUdeviceptr destination, Pointer source, long bytes) {
    CUDA_MEMCPY3D box = row(bytes);
    box.srcMemoryType = CU_MEMORYTYPE_HOST;
    box.srcHost = source;
    box.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    box.dstDevice = destination;
    return box;
  }

  static CUDA_MEMCPY3D row(Pointer destination, CUdeviceptr source, long bytes) {
    CUDA_MEMCPY3D box = row(bytes);
    box.dstMemoryType = CU_MEMORYTYPE_HOST;
    box.dstHost = destination;
    box.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    box.srcDevice = source;
    return box;
  }

  static CUDA_MEMCPY3D row(CUarray destination, long offset, Pointer source, long bytes) {
    CUDA_MEMCPY3D box = row(bytes);
    box.srcMemoryType = CU_MEMORYTYPE_HOST;
    box.srcHost = source;
    box.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    box.dstArray = destination;
    box.dstXInBytes = offset;
    return box;
  }

  static CUDA_MEMCPY3D row(Pointer destination, CUarray source, long offset, long bytes) {
    CUDA_MEMCPY3D box = row(bytes);
    box.dstMemoryType = CU_MEMORYTYPE_HOST;
    box.dstHost = destination;
    box.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    box.srcArray = source;
    box.srcXInBytes = offset;
    return box;
  }
}
