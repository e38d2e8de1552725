package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.natives.CuConst.CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;
import static dev.cuboid.internal.natives.CuConst.CU_TRSF_NORMALIZED_COORDINATES;
import static dev.cuboid.internal.natives.CuConst.CU_TRSF_READ_AS_INTEGER;
import static dev.cuboid.internal.natives.CuConst.CU_TRSF_SEAMLESS_CUBEMAP;
import static dev.cuboid.internal.natives.CuConst.CU_TRSF_SRGB;
import static dev.cuboid.internal.runtime.Failure.require;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidFilterSetting;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidNormSetting;
import static dev.cuboid.jcuda.runtime.cudaError.cudaSuccess;
import static dev.cuboid.jcuda.runtime.cudaResourceViewFormat.cudaResViewFormatNone;
import static dev.cuboid.jcuda.runtime.cudaTextureFilterMode.cudaFilterModeLinear;
import static dev.cuboid.jcuda.runtime.cudaTextureReadMode.cudaReadModeElementType;
import static dev.cuboid.jcuda.runtime.cudaTextureReadMode.cudaReadModeNormalizedFloat;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.raw.Access;
import dev.cuboid.internal.raw.ArrayArguments;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.Codecs;
import dev.cuboid.internal.raw.HandleCodec;
import dev.cuboid.jcuda.driver.CUDA_TEXTURE_DESC;
import dev.cuboid.jcuda.runtime.cudaChannelFormatDesc;
import dev.cuboid.jcuda.runtime.cudaResourceDesc;
import dev.cuboid.jcuda.runtime.cudaResourceViewDesc;
import dev.cuboid.jcuda.runtime.cudaSurfaceObject;
import dev.cuboid.jcuda.runtime.cudaTextureDesc;
import dev.cuboid.jcuda.runtime.cudaTextureObject;
import org.jspecify.annotations.Nullable;

/** Texture and surface objects. */
public final class Textures {
  private Textures() {}

  public static int cudaCreateTextureObject(
      Call call,
      cudaTextureObject result,
      cudaResourceDesc resource,
      cudaTextureDesc sampling,
      @Nullable cudaResourceViewDesc view) {
    long memory = Resources.pass(call, resource);
    if (view == null || view.format == cudaResViewFormatNone) {
      checkReadMode(Resources.format(call, resource), sampling);
    }
    return Cu.cuTexObjectCreate(
        HandleCodec.output(call, result),
        memory,
        new Codecs.OfCUDA_TEXTURE_DESC().pass(call, forDriver(sampling), Access.IN),
        new Codecs.OfcudaResourceViewDesc().pass(call, view, Access.IN));
  }

  /** The driver accepts these pairings, and its fetches then return nonsense. */
  private static void checkReadMode(ChannelFormat format, cudaTextureDesc sampling) {
    if (sampling.readMode == cudaReadModeElementType) {
      require(
          !format.isInteger() || sampling.filterMode != cudaFilterModeLinear,
          cudaErrorInvalidFilterSetting);
    } else {
      require(format.bits() < Integer.SIZE, cudaErrorInvalidNormSetting);
    }
  }

  private static CUDA_TEXTURE_DESC forDriver(cudaTextureDesc from) {
    CUDA_TEXTURE_DESC to = new CUDA_TEXTURE_DESC();
    to.addressMode = from.addressMode;
    to.filterMode = from.filterMode;
    to.borderColor = from.borderColor;
    to.maxAnisotropy = from.maxAnisotropy;
    to.mipmapFilterMode = from.mipmapFilterMode;
    to.mipmapLevelBias = from.mipmapLevelBias;
    to.minMipmapLevelClamp = from.minMipmapLevelClamp;
    to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
    to.flags =
        (from.readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0)
            | (from.normalizedCoords != 0 ? CU_TRSF_NORMALIZED_COORDINATES : 0)
            | (from.sRGB != 0 ? CU_TRSF_SRGB : 0)
            | (from.disableTrilinearOptimization != 0 ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0)
            | (from.seamlessCubemap != 0 ? CU_TRSF_SEAMLESS_CUBEMAP : 0);
    return to;
  }

  public static int cudaGetTextureObjectTextureDesc(
      Call call, cudaTextureDesc to, cudaTextureObject texture) {
    CUDA_TEXTURE_DESC from =
        Queries.ask(
            new Codecs.OfCUDA_TEXTURE_DESC(),
            new CUDA_TEXTURE_DESC(),
            address -> Cu.cuTexObjectGetTextureDesc(address, Pointers.address(texture)));
    to.addressMode = from.addressMode;
    to.filterMode = from.filterMode;
    to.borderColor = from.borderColor;
    to.maxAnisotropy = from.maxAnisotropy;
    to.mipmapFilterMode = from.mipmapFilterMode;
    to.mipmapLevelBias = from.mipmapLevelBias;
    to.minMipmapLevelClamp = from.minMipmapLevelClamp;
    to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
    to.readMode =
        (from.flags & CU_TRSF_READ_AS_INTEGER) != 0
            ? cudaReadModeElementType
            : cudaReadModeNormalizedFloat;
    to.normalizedCoords = Integer.signum(from.flags & CU_TRSF_NORMALIZED_COORDINATES);
    to.sRGB = Integer.signum(from.flags & CU_TRSF_SRGB);
    to.disableTrilinearOptimization =
        Integer.signum(from.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION);
    to.seamlessCubemap = Integer.signum(from.flags & CU_TRSF_SEAMLESS_CUBEMAP);
    return cudaSuccess;
  }

  public static int cudaGetTextureObjectResourceDesc(
      Call call, cudaResourceDesc resource, cudaTextureObject texture) {
    return Resources.read(
        resource, address -> Cu.cuTexObjectGetResourceDesc(address, Pointers.address(texture)));
  }

  public static int cudaDeviceGetTexture1DLinearMaxWidth(
      Call call, long[] width, cudaChannelFormatDesc element, int device) {
    ChannelFormat format = ChannelFormat.of(element);
    long result = ArrayArguments.pass(call, width, 1, Access.OUT, "maxWidthInElements");
    return Cu.cuDeviceGetTexture1DLinearMaxWidth(
        result, format.format(), format.channels(), device);
  }

  public static int cudaCreateSurfaceObject(
      Call call, cudaSurfaceObject result, cudaResourceDesc resource) {
    long slot = HandleCodec.output(call, result);
    return Cu.cuSurfObjectCreate(slot, Resources.pass(call, resource));
  }

  public static int cudaGetSurfaceObjectResourceDesc(
      Call call, cudaResourceDesc resource, cudaSurfaceObject surface) {
    return Resources.read(
        resource, address -> Cu.cuSurfObjectGetResourceDesc(address, Pointers.address(surface)));
  }
}
