package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.natives.CuConst.CU_AD_FORMAT_FLOAT;
import static dev.cuboid.internal.natives.CuConst.CU_AD_FORMAT_HALF;
import static dev.cuboid.internal.natives.CuConst.CU_AD_FORMAT_SIGNED_INT16;
import static dev.cuboid.internal.natives.CuConst.CU_AD_FORMAT_SIGNED_INT32;
import static dev.cuboid.internal.natives.CuConst.CU_AD_FORMAT_SIGNED_INT8;
import static dev.cuboid.internal.natives.CuConst.CU_AD_FORMAT_SNORM_INT8X1;
import static dev.cuboid.internal.natives.CuConst.CU_AD_FORMAT_UNORM_INT8X1;
import static dev.cuboid.internal.natives.CuConst.CU_AD_FORMAT_UNSIGNED_INT16;
import static dev.cuboid.internal.natives.CuConst.CU_AD_FORMAT_UNSIGNED_INT32;
import static dev.cuboid.internal.natives.CuConst.CU_AD_FORMAT_UNSIGNED_INT8;
import static dev.cuboid.jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindFloat;
import static dev.cuboid.jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindNV12;
import static dev.cuboid.jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindSigned;
import static dev.cuboid.jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindSignedNormalized8X1;
import static dev.cuboid.jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindUnsigned;
import static dev.cuboid.jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindUnsignedBlockCompressed1;
import static dev.cuboid.jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindUnsignedBlockCompressed7SRGB;
import static dev.cuboid.jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindUnsignedNormalized8X1;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidChannelDescriptor;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorNotSupported;

import dev.cuboid.jcuda.runtime.cudaChannelFormatDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * An element type under both its names: the driver's format, and the runtime's kind and bits.
 * Block-compressed and video formats are left out, since their copies do not count in elements.
 */
record ChannelFormat(int format, int kind, int bits, int channels) {
  private static final List<ChannelFormat> ALL = all();

  private static List<ChannelFormat> all() {
    List<ChannelFormat> all = new ArrayList<>();
    plain(all, CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8);
    plain(all, CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16);
    plain(all, CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32);
    plain(all, CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8);
    plain(all, CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16);
    plain(all, CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32);
    plain(all, CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16);
    plain(all, CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32);
    normalized(all, CU_AD_FORMAT_UNORM_INT8X1, cudaChannelFormatKindUnsignedNormalized8X1);
    normalized(all, CU_AD_FORMAT_SNORM_INT8X1, cudaChannelFormatKindSignedNormalized8X1);
    return all;
  }

  private static void plain(List<ChannelFormat> all, int format, int kind, int bits) {
    for (int channels : List.of(1, 2, 4)) {
      all.add(new ChannelFormat(format, kind, bits, channels));
    }
  }

  /** Both APIs number these alike: 1, 2 and 4 channels of 8 bits, then of 16. */
  private static void normalized(List<ChannelFormat> all, int firstFormat, int firstKind) {
    for (int i = 0; i < 6; i++) {
      all.add(new ChannelFormat(firstFormat + i, firstKind + i, i < 3 ? 8 : 16, 1 << (i % 3)));
    }
  }

  static ChannelFormat of(cudaChannelFormatDesc description) {
    Objects.requireNonNull(description, "the channel format is null");
    for (ChannelFormat candidate : ALL) {
      if (candidate.matches(description)) {
        return candidate;
      }
    }
    boolean leftOut =
        description.f == cudaChannelFormatKindNV12
            || (description.f >= cudaChannelFormatKindUnsignedBlockCompressed1
                && description.f <= cudaChannelFormatKindUnsignedBlockCompressed7SRGB);
    throw new Failure(leftOut ? cudaErrorNotSupported : cudaErrorInvalidChannelDescriptor);
  }

  static ChannelFormat of(int format, int channels) {
    return ALL.stream()
        .filter(it -> it.format == format && it.channels == channels)
        .findAny()
        .orElseThrow(() -> new Failure(cudaErrorNotSupported));
  }

  private boolean matches(cudaChannelFormatDesc description) {
    return description.f == kind
        && description.x == bitsOf(0)
        && description.y == bitsOf(1)
        && description.z == bitsOf(2)
        && description.w == bitsOf(3);
  }

  /** Fills in a description, and returns it. */
  cudaChannelFormatDesc describe(cudaChannelFormatDesc description) {
    description.f = kind;
    description.x = bitsOf(0);
    description.y = bitsOf(1);
    description.z = bitsOf(2);
    description.w = bitsOf(3);
    return description;
  }

  private int bitsOf(int channel) {
    return channel < channels ? bits : 0;
  }

  int elementBytes() {
    return bits / Byte.SIZE * channels;
  }

  boolean isInteger() {
    return kind == cudaChannelFormatKindSigned || kind == cudaChannelFormatKindUnsigned;
  }
}
