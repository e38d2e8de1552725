package dev.cuboid.internal.driver;

import dev.cuboid.Extent;
import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.CuLayout.CUDA_ARRAY_DESCRIPTOR;
import dev.cuboid.internal.natives.CuLayout.CUDA_RESOURCE_DESC;
import dev.cuboid.internal.natives.CuLayout.CUDA_TEXTURE_DESC;
import dev.cuboid.internal.natives.Scratch;
import java.util.List;

/** Texture and surface objects, and the references that older kernels declare in their place. */
public final class TextureCalls {
  private static final int BORDER_BYTES = 4 * Float.BYTES;

  /** The memory that a texture reads. */
  public sealed interface Texels {}

  /** A whole CUDA array. */
  public record WholeArray(long array) implements Texels {}

  /** An image in linear memory. {@code format} is a {@code CUarray_format}. */
  public record LinearImage(long address, long pitch, Extent extent, int format, int channels)
      implements Texels {}

  /**
   * How a texture reads.
   *
   * @param modes for x, y and z
   * @param borderBits for each channel: those of a float, or of an int if it {@code readsIntegers}
   */
  public record Sampler(
      List<Addressing> modes,
      boolean isLinear,
      boolean readsIntegers,
      boolean normalizesCoordinates,
      List<Integer> borderBits) {}

  private TextureCalls() {}

  public static long createTexture(Context context, Texels texels, Sampler sampler) {
    try (Scratch scratch = Scratch.open()) {
      long resource = describe(scratch, texels);
      long texture = scratch.allocate(CUDA_TEXTURE_DESC.SIZE);
      for (int axis = 0; axis < sampler.modes().size(); axis++) {
        long field = texture + CUDA_TEXTURE_DESC.addressMode + (long) axis * Integer.BYTES;
        scratch.putInt(field, addressMode(sampler, axis));
      }
      scratch.putInt(texture + CUDA_TEXTURE_DESC.filterMode, filter(sampler));
      scratch.putInt(texture + CUDA_TEXTURE_DESC.flags, flags(sampler));
      writeBorder(scratch, texture + CUDA_TEXTURE_DESC.borderColor, sampler);
      return context.obtain(
          "cuTexObjectCreate",
          out ->
              CuInContext.cuTexObjectCreate(context.handle, context.id, out, resource, texture, 0));
    }
  }

  public static void destroyTexture(Context context, long texture) {
    context.checkFree(
        "cuTexObjectDestroy", CuInContext.cuTexObjectDestroy(context.handle, context.id, texture));
  }

  public static long createSurface(Context context, long array) {
    try (Scratch scratch = Scratch.open()) {
      long resource = describe(scratch, new WholeArray(array));
      return context.obtain(
          "cuSurfObjectCreate",
          out -> CuInContext.cuSurfObjectCreate(context.handle, context.id, out, resource));
    }
  }

  public static void destroySurface(Context context, long surface) {
    context.checkFree(
        "cuSurfObjectDestroy",
        CuInContext.cuSurfObjectDestroy(context.handle, context.id, surface));
  }

  public static void bindTexture(Context context, long reference, Texels texels) {
    if (texels instanceof WholeArray whole) {
      context.check(
          "cuTexRefSetArray",
          CuInContext.cuTexRefSetArray(
              context.handle,
              context.id,
              reference,
              whole.array(),
              CuConst.CU_TRSA_OVERRIDE_FORMAT));
      return;
    }
    LinearImage image = (LinearImage) texels;
    try (Scratch scratch = Scratch.open()) {
      long shape = scratch.allocate(CUDA_ARRAY_DESCRIPTOR.SIZE);
      scratch.putLong(shape + CUDA_ARRAY_DESCRIPTOR.Width, image.extent().width());
      scratch.putLong(shape + CUDA_ARRAY_DESCRIPTOR.Height, image.extent().height());
      scratch.putInt(shape + CUDA_ARRAY_DESCRIPTOR.Format, image.format());
      scratch.putInt(shape + CUDA_ARRAY_DESCRIPTOR.NumChannels, image.channels());
      context.check(
          "cuTexRefSetAddress2D",
          CuInContext.cuTexRefSetAddress2D_v3(
              context.handle, context.id, reference, shape, image.address(), image.pitch()));
    }
  }

  public static void setSampler(Context context, long reference, Sampler sampler) {
    long handle = context.handle;
    long id = context.id;
    for (int axis = 0; axis < sampler.modes().size(); axis++) {
      context.check(
          "cuTexRefSetAddressMode",
          CuInContext.cuTexRefSetAddressMode(
              handle, id, reference, axis, addressMode(sampler, axis)));
    }
    context.check(
        "cuTexRefSetFilterMode",
        CuInContext.cuTexRefSetFilterMode(handle, id, reference, filter(sampler)));
    context.check(
        "cuTexRefSetFlags", CuInContext.cuTexRefSetFlags(handle, id, reference, flags(sampler)));
    try (Scratch scratch = Scratch.open()) {
      long border = scratch.allocate(BORDER_BYTES);
      writeBorder(scratch, border, sampler);
      context.check(
          "cuTexRefSetBorderColor",
          CuInContext.cuTexRefSetBorderColor(handle, id, reference, border));
    }
  }

  public static void bindSurface(Context context, long reference, long array) {
    context.check(
        "cuSurfRefSetArray",
        CuInContext.cuSurfRefSetArray(context.handle, context.id, reference, array, 0));
  }

  private static long describe(Scratch scratch, Texels texels) {
    long at = scratch.allocate(CUDA_RESOURCE_DESC.SIZE);
    if (texels instanceof WholeArray whole) {
      scratch.putInt(at + CUDA_RESOURCE_DESC.resType, CuConst.CU_RESOURCE_TYPE_ARRAY);
      scratch.putLong(at + CUDA_RESOURCE_DESC.res_array_hArray, whole.array());
      return at;
    }
    LinearImage image = (LinearImage) texels;
    scratch.putInt(at + CUDA_RESOURCE_DESC.resType, CuConst.CU_RESOURCE_TYPE_PITCH2D);
    scratch.putLong(at + CUDA_RESOURCE_DESC.res_pitch2D_devPtr, image.address());
    scratch.putInt(at + CUDA_RESOURCE_DESC.res_pitch2D_format, image.format());
    scratch.putInt(at + CUDA_RESOURCE_DESC.res_pitch2D_numChannels, image.channels());
    scratch.putLong(at + CUDA_RESOURCE_DESC.res_pitch2D_width, image.extent().width());
    scratch.putLong(at + CUDA_RESOURCE_DESC.res_pitch2D_height, image.extent().height());
    scratch.putLong(at + CUDA_RESOURCE_DESC.res_pitch2D_pitchInBytes, image.pitch());
    return at;
  }

  private static int addressMode(Sampler sampler, int axis) {
    return switch (sampler.modes().get(axis)) {
      case CLAMP -> CuConst.CU_TR_ADDRESS_MODE_CLAMP;
      case BORDER -> CuConst.CU_TR_ADDRESS_MODE_BORDER;
      case WRAP -> CuConst.CU_TR_ADDRESS_MODE_WRAP;
      case MIRROR -> CuConst.CU_TR_ADDRESS_MODE_MIRROR;
    };
  }

  private static int filter(Sampler sampler) {
    return sampler.isLinear() ? CuConst.CU_TR_FILTER_MODE_LINEAR : CuConst.CU_TR_FILTER_MODE_POINT;
  }

  private static int flags(Sampler sampler) {
    return (sampler.readsIntegers() ? CuConst.CU_TRSF_READ_AS_INTEGER : 0)
        | (sampler.normalizesCoordinates() ? CuConst.CU_TRSF_NORMALIZED_COORDINATES : 0);
  }

  private static void writeBorder(Scratch scratch, long address, Sampler sampler) {
    for (int channel = 0; channel < sampler.borderBits().size(); channel++) {
      scratch.putInt(address + (long) channel * Float.BYTES, sampler.borderBits().get(channel));
    }
  }
}
