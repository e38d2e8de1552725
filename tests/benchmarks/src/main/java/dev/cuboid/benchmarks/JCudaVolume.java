package dev.cuboid.benchmarks;

import dev.cuboid.Extent;
import dev.cuboid.Storage;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUarray;
import jcuda.driver.CUarray_format;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmemorytype;
import jcuda.driver.JCudaDriver;

/** A float volume held and copied by the real JCuda, in the current context. */
final class JCudaVolume implements AutoCloseable {
  private final Extent extent;
  private final Storage storage;
  private final CUdeviceptr memory = new CUdeviceptr();
  private final CUarray array = new CUarray();
  private final long[] pitch = {0};

  JCudaVolume(Extent extent, Storage storage) {
    this.extent = extent;
    this.storage = storage;
    JCudaDriver.setExceptionsEnabled(true);
    long rows = (long) extent.height() * extent.depth();
    pitch[0] = rowBytes(extent);
    switch (storage) {
      case PITCHED -> JCudaDriver.cuMemAllocPitch(memory, pitch, pitch[0], rows, Sizeof.FLOAT);
      case DENSE -> JCudaDriver.cuMemAlloc(memory, pitch[0] * rows);
      default -> {
        var descriptor = new CUDA_ARRAY3D_DESCRIPTOR();
        descriptor.Width = extent.width();
        descriptor.Height = extent.height();
        descriptor.Depth = extent.depth() == 1 ? 0 : extent.depth();
        descriptor.Format = CUarray_format.CU_AD_FORMAT_FLOAT;
        descriptor.NumChannels = 1;
        JCudaDriver.cuArray3DCreate(array, descriptor);
      }
    }
  }

  /** Uploads the box at (corner, corner, corner) of a host volume, and waits. */
  Runnable upload(float[] host, Extent hostExtent, int corner) {
    CUDA_MEMCPY3D copy = newCopy();
    copy.srcMemoryType = CUmemorytype.CU_MEMORYTYPE_HOST;
    copy.srcHost = Pointer.to(host);
    copy.srcPitch = rowBytes(hostExtent);
    copy.srcHeight = hostExtent.height();
    copy.srcXInBytes = (long) corner * Sizeof.FLOAT;
    copy.srcY = corner;
    copy.srcZ = corner;
    copy.dstMemoryType = memoryType();
    copy.dstDevice = memory;
    copy.dstArray = array;
    copy.dstPitch = pitch[0];
    copy.dstHeight = extent.height();
    return () -> {
      JCudaDriver.cuMemcpy3D(copy);
      JCudaDriver.cuCtxSynchronize();
    };
  }

  /** Downloads into the box at (corner, corner, corner) of a host volume. */
  Runnable download(float[] host, Extent hostExtent, int corner) {
    CUDA_MEMCPY3D copy = newCopy();
    copy.srcMemoryType = memoryType();
    copy.srcDevice = memory;
    copy.srcArray = array;
    copy.srcPitch = pitch[0];
    copy.srcHeight = extent.height();
    copy.dstMemoryType = CUmemorytype.CU_MEMORYTYPE_HOST;
    copy.dstHost = Pointer.to(host);
    copy.dstPitch = rowBytes(hostExtent);
    copy.dstHeight = hostExtent.height();
    copy.dstXInBytes = (long) corner * Sizeof.FLOAT;
    copy.dstY = corner;
    copy.dstZ = corner;
    return () -> JCudaDriver.cuMemcpy3D(copy);
  }

  private CUDA_MEMCPY3D newCopy() {
    var copy = new CUDA_MEMCPY3D();
    copy.WidthInBytes = rowBytes(extent);
    copy.Height = extent.height();
    copy.Depth = extent.depth();
    return copy;
  }

  private int memoryType() {
    return storage == Storage.CUDA_ARRAY
        ? CUmemorytype.CU_MEMORYTYPE_ARRAY
        : CUmemorytype.CU_MEMORYTYPE_DEVICE;
  }

  private static long rowBytes(Extent extent) {
    return (long) extent.width() * Sizeof.FLOAT;
  }

  @Override
  public void close() {
    if (storage == Storage.CUDA_ARRAY) {
      JCudaDriver.cuArrayDestroy(array);
    } else {
      JCudaDriver.cuMemFree(memory);
    }
  }
}
