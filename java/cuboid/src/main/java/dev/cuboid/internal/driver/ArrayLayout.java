package dev.cuboid.internal.driver;

import dev.cuboid.ElementType;
import dev.cuboid.internal.natives.CuConst;

/**
 * What a CUDA array holds.
 *
 * @param depth 0 for a 2D array
 * @param format a {@code CUarray_format}
 */
public record ArrayLayout(
    long width, long height, long depth, int format, int channels, boolean isLayered) {

  /** The {@code CUarray_format} of arrays and textures that hold these elements. */
  public static int formatOf(ElementType type, int channels) {
    if (channels == 3) {
      throw new IllegalArgumentException(
          "CUDA arrays and textures hold 1, 2 or 4 channels, not 3; use PITCHED or DENSE storage,"
              + " or add a fourth channel");
    }
    return switch (type) {
      case UINT8 -> CuConst.CU_AD_FORMAT_UNSIGNED_INT8;
      case INT8 -> CuConst.CU_AD_FORMAT_SIGNED_INT8;
      case UINT16 -> CuConst.CU_AD_FORMAT_UNSIGNED_INT16;
      case INT16 -> CuConst.CU_AD_FORMAT_SIGNED_INT16;
      case UINT32 -> CuConst.CU_AD_FORMAT_UNSIGNED_INT32;
      case INT32 -> CuConst.CU_AD_FORMAT_SIGNED_INT32;
      case FLOAT16 -> CuConst.CU_AD_FORMAT_HALF;
      case FLOAT32 -> CuConst.CU_AD_FORMAT_FLOAT;
      case FLOAT64, INT64, UINT64 ->
          throw new IllegalArgumentException(
              "CUDA arrays and textures cannot hold %s; use PITCHED or DENSE storage"
                  .formatted(type));
    };
  }
}
