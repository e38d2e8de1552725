package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.natives.RuntimeConst.cudaArrayCubemap;
import static dev.cuboid.internal.natives.RuntimeConst.cudaArrayLayered;
import static dev.cuboid.internal.runtime.Failure.require;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidResourceHandle;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidValue;
import static dev.cuboid.jcuda.runtime.cudaError.cudaSuccess;

import dev.cuboid.internal.SpareMemory;
import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.raw.Access;
import dev.cuboid.internal.raw.ArrayArguments;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.Codecs;
import dev.cuboid.internal.raw.HandleCodec;
import dev.cuboid.jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import dev.cuboid.jcuda.runtime.cudaArray;
import dev.cuboid.jcuda.runtime.cudaChannelFormatDesc;
import dev.cuboid.jcuda.runtime.cudaExtent;
import dev.cuboid.jcuda.runtime.cudaMipmappedArray;
import org.jspecify.annotations.Nullable;

/** CUDA arrays, plain and mipmapped. Their flags have the same values in both APIs. */
public final class CudaArrays {
  private CudaArrays() {}

  public static int cudaMallocArray(
      Call call,
      cudaArray result,
      cudaChannelFormatDesc element,
      long width,
      long height,
      int flags) {
    require((flags & (cudaArrayLayered | cudaArrayCubemap)) == 0, cudaErrorInvalidValue);
    return cudaMalloc3DArray(call, result, element, new cudaExtent(width, height, 0), flags);
  }

  public static int cudaMalloc3DArray(
      Call call, cudaArray result, cudaChannelFormatDesc element, cudaExtent extent, int flags) {
    long slot = HandleCodec.output(call, result);
    long descriptor = descriptor(call, element, extent, flags);
    return SpareMemory.callWithRoom(() -> Cu.cuArray3DCreate_v2(slot, descriptor));
  }

  public static int cudaMallocMipmappedArray(
      Call call,
      cudaMipmappedArray result,
      cudaChannelFormatDesc element,
      cudaExtent extent,
      int levels,
      int flags) {
    long slot = HandleCodec.output(call, result);
    long descriptor = descriptor(call, element, extent, flags);
    return SpareMemory.callWithRoom(() -> Cu.cuMipmappedArrayCreate(slot, descriptor, levels));
  }

  private static long descriptor(
      Call call, cudaChannelFormatDesc element, cudaExtent extent, int flags) {
    ChannelFormat format = ChannelFormat.of(element);
    CUDA_ARRAY3D_DESCRIPTOR shape = new CUDA_ARRAY3D_DESCRIPTOR();
    shape.Width = extent.width;
    shape.Height = extent.height;
    shape.Depth = extent.depth;
    shape.Format = format.format();
    shape.NumChannels = format.channels();
    shape.Flags = flags;
    return new Codecs.OfCUDA_ARRAY3D_DESCRIPTOR().pass(call, shape, Access.IN);
  }

  public static int cudaFreeArray(Call call, cudaArray array) {
    long handle = Pointers.address(array);
    return handle == 0 ? cudaSuccess : Cu.cuArrayDestroy(handle);
  }

  public static int cudaFreeMipmappedArray(Call call, cudaMipmappedArray array) {
    long handle = Pointers.address(array);
    return handle == 0 ? cudaSuccess : Cu.cuMipmappedArrayDestroy(handle);
  }

  public static int cudaGetChannelDesc(Call call, cudaChannelFormatDesc element, cudaArray array) {
    return cudaArrayGetInfo(call, element, null, null, array);
  }

  public static int cudaArrayGetInfo(
      Call call,
      @Nullable cudaChannelFormatDesc element,
      @Nullable cudaExtent extent,
      int @Nullable [] flags,
      cudaArray array) {
    long flagsSlot = ArrayArguments.pass(call, flags, 1, Access.OUT, "flags");
    CUDA_ARRAY3D_DESCRIPTOR shape = describe(Pointers.address(array));
    if (element != null) {
      ChannelFormat.of(shape.Format, shape.NumChannels).describe(element);
    }
    if (extent != null) {
      extent.width = shape.Width;
      extent.height = shape.Height;
      extent.depth = shape.Depth;
    }
    if (flags != null) {
      call.scratch().putInt(flagsSlot, shape.Flags);
    }
    return cudaSuccess;
  }

  static CUDA_ARRAY3D_DESCRIPTOR describe(long array) {
    require(array != 0, cudaErrorInvalidResourceHandle);
    return Queries.ask(
        new Codecs.OfCUDA_ARRAY3D_DESCRIPTOR(),
        new CUDA_ARRAY3D_DESCRIPTOR(),
        shape -> Cu.cuArray3DGetDescriptor_v2(shape, array));
  }

  static ChannelFormat format(long array) {
    CUDA_ARRAY3D_DESCRIPTOR shape = describe(array);
    return ChannelFormat.of(shape.Format, shape.NumChannels);
  }

  static int elementBytes(long array) {
    return format(array).elementBytes();
  }

  static long bytes(long elements, int elementBytes) {
    require(elements >= 0 && elements <= Long.MAX_VALUE / elementBytes, cudaErrorInvalidValue);
    return elements * elementBytes;
  }
}
