package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.runtime.Failure.check;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidValue;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorNotSupported;
import static dev.cuboid.jcuda.runtime.cudaError.cudaSuccess;
import static dev.cuboid.jcuda.runtime.cudaResourceType.cudaResourceTypeArray;
import static dev.cuboid.jcuda.runtime.cudaResourceType.cudaResourceTypeLinear;
import static dev.cuboid.jcuda.runtime.cudaResourceType.cudaResourceTypeMipmappedArray;
import static dev.cuboid.jcuda.runtime.cudaResourceType.cudaResourceTypePitch2D;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.raw.Access;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.Codecs;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_RESOURCE_DESC;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.runtime.cudaArray;
import dev.cuboid.jcuda.runtime.cudaChannelFormatDesc;
import dev.cuboid.jcuda.runtime.cudaMipmappedArray;
import dev.cuboid.jcuda.runtime.cudaResourceDesc;
import java.util.function.LongToIntFunction;

/** Translates the description of a texture's or a surface's memory between the two APIs. */
final class Resources {
  private Resources() {}

  /** Stages the driver's struct, and returns its address. */
  static long pass(Call call, cudaResourceDesc from) {
    CUDA_RESOURCE_DESC to = new CUDA_RESOURCE_DESC();
    to.resType = from.resType;
    switch (from.resType) {
      case cudaResourceTypeArray ->
          Interop.wrap(to.array_hArray, Pointers.address(from.array_array));
      case cudaResourceTypeMipmappedArray ->
          Interop.wrap(to.mipmap_hMipmappedArray, Pointers.address(from.mipmap_mipmap));
      case cudaResourceTypeLinear -> {
        ChannelFormat format = ChannelFormat.of(from.linear_desc);
        to.linear_devPtr = Side.device(call, from.linear_devPtr);
        to.linear_format = format.format();
        to.linear_numChannels = format.channels();
        to.linear_sizeInBytes = from.linear_sizeInBytes;
      }
      case cudaResourceTypePitch2D -> {
        ChannelFormat format = ChannelFormat.of(from.pitch2D_desc);
        to.pitch2D_devPtr = Side.device(call, from.pitch2D_devPtr);
        to.pitch2D_format = format.format();
        to.pitch2D_numChannels = format.channels();
        to.pitch2D_width = from.pitch2D_width;
        to.pitch2D_height = from.pitch2D_height;
        to.pitch2D_pitchInBytes = from.pitch2D_pitchInBytes;
      }
      default -> throw new Failure(cudaErrorInvalidValue);
    }
    return new Codecs.OfCUDA_RESOURCE_DESC().pass(call, to, Access.IN);
  }

  /** Fills the runtime's struct through a driver call that takes the address of the driver's. */
  static int read(cudaResourceDesc to, LongToIntFunction query) {
    CUDA_RESOURCE_DESC from =
        Queries.ask(new Codecs.OfCUDA_RESOURCE_DESC(), new CUDA_RESOURCE_DESC(), query);
    to.resType = from.resType;
    switch (from.resType) {
      case cudaResourceTypeArray -> to.array_array = new cudaArray(from.array_hArray);
      case cudaResourceTypeMipmappedArray ->
          to.mipmap_mipmap = new cudaMipmappedArray(from.mipmap_hMipmappedArray);
      case cudaResourceTypeLinear -> {
        to.linear_devPtr = plain(from.linear_devPtr);
        to.linear_desc = element(from.linear_format, from.linear_numChannels);
        to.linear_sizeInBytes = from.linear_sizeInBytes;
      }
      case cudaResourceTypePitch2D -> {
        to.pitch2D_devPtr = plain(from.pitch2D_devPtr);
        to.pitch2D_desc = element(from.pitch2D_format, from.pitch2D_numChannels);
        to.pitch2D_width = from.pitch2D_width;
        to.pitch2D_height = from.pitch2D_height;
        to.pitch2D_pitchInBytes = from.pitch2D_pitchInBytes;
      }
      default -> throw new Failure(cudaErrorNotSupported);
    }
    return cudaSuccess;
  }

  private static Pointer plain(CUdeviceptr pointer) {
    return Interop.wrap(new Pointer(), Pointers.address(pointer));
  }

  private static cudaChannelFormatDesc element(int format, int channels) {
    return ChannelFormat.of(format, channels).describe(new cudaChannelFormatDesc());
  }

  static ChannelFormat format(Call call, cudaResourceDesc resource) {
    return switch (resource.resType) {
      case cudaResourceTypeArray -> CudaArrays.format(Pointers.address(resource.array_array));
      case cudaResourceTypeMipmappedArray -> {
        long level = call.scratch().allocate(Long.BYTES);
        check(Cu.cuMipmappedArrayGetLevel(level, Pointers.address(resource.mipmap_mipmap), 0));
        yield CudaArrays.format(call.scratch().getLong(level));
      }
      case cudaResourceTypeLinear -> ChannelFormat.of(resource.linear_desc);
      default -> ChannelFormat.of(resource.pitch2D_desc);
    };
  }
}
