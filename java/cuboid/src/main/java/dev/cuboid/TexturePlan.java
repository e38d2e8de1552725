package dev.cuboid;

import dev.cuboid.Sampling.AddressMode;
import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.Scratch;
import java.util.List;

/**
 * A grid and a way to sample it that the hardware will carry out as asked, in the driver's terms.
 *
 * @param pitch of linear memory; 0 for a CUDA array
 */
record TexturePlan(Box box, Sampling sampling, long pitch) {
  static final int AXES = 3;
  static final int BORDER_BYTES = 4 * Float.BYTES;

  /** Throws {@link IllegalArgumentException}, naming the call that helps. */
  static TexturePlan of(Grid grid, Sampling sampling) {
    checkValues(grid.box.format(), sampling);
    checkBorder(grid.box.format(), sampling);
    for (AddressMode mode : List.of(AddressMode.WRAP, AddressMode.MIRROR)) {
      if (sampling.modes.contains(mode) && !sampling.normalizesCoordinates) {
        throw new IllegalArgumentException(
            "the hardware treats "
                + mode
                + " as CLAMP unless coordinates are normalized; add withNormalizedCoordinates()");
      }
    }
    if (grid instanceof Volume3D || grid.storage().isArray()) {
      ImageObject.wholeArray(grid, grid instanceof Volume3D ? "a 3D texture" : "this texture");
      return new TexturePlan(grid.box, sampling, 0);
    }
    return new TexturePlan(grid.box, sampling, checkedPitch(grid));
  }

  private static void checkValues(Format format, Sampling sampling) {
    ElementType type = format.type();
    if (type == ElementType.FLOAT64) {
      throw new IllegalArgumentException("a texture cannot hold FLOAT64; pass the grid as a view");
    }
    boolean canNormalize = !isFloat(type) && type.bytes() < Integer.BYTES;
    if (sampling.normalizesValues && !canNormalize) {
      throw new IllegalArgumentException(
          "the hardware normalizes only 8- and 16-bit integers, not "
              + type
              + "; leave out withNormalizedValues()");
    }
    if (sampling.isLinear && !isFloat(type) && !sampling.normalizesValues) {
      throw new IllegalArgumentException(
          "the hardware filters only values that are read as floats, not %s; %s"
              .formatted(
                  type, canNormalize ? "add withNormalizedValues()" : "use Sampling.nearest()"));
    }
  }

  private static void checkBorder(Format format, Sampling sampling) {
    double[] values = sampling.border.stream().mapToDouble(Double::doubleValue).toArray();
    valuesOf(format, sampling).encode(values);
    if (sampling.normalizesValues) {
      boolean signed = format.type() == ElementType.INT8 || format.type() == ElementType.INT16;
      int least = signed ? -1 : 0;
      if (!sampling.border.stream().allMatch(value -> value >= least && value <= 1)) {
        throw new IllegalArgumentException(
            "the border %s is outside the normalized values of %s, %d to 1"
                .formatted(sampling.border, format.type(), least));
      }
    }
  }

  private static long checkedPitch(Grid grid) {
    Box box = grid.box;
    Context context = box.context();
    int widest = context.attribute(CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH);
    int tallest = context.attribute(CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT);
    if (grid.width() > widest || grid.height() > tallest) {
      throw new IllegalArgumentException(
          "%s is over the device's limit of %d x %d for a texture; use a region"
              .formatted(grid, widest, tallest));
    }
    int origin = context.attribute(CuConst.CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT);
    int step = context.attribute(CuConst.CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT);
    int most = context.attribute(CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH);
    long pitch =
        grid.height() == 1 ? (box.rowBytes() + step - 1) / step * step : box.memory().pitch();
    if (box.address() % origin != 0 || pitch % step != 0 || pitch > most) {
      throw new IllegalArgumentException(
          ("a texture over linear memory must start at a multiple of %d bytes, with a pitch that"
                  + " is a multiple of %d up to %d, but %s starts %d bytes past one and has a pitch"
                  + " of %d; use copy(Storage.CUDA_ARRAY)")
              .formatted(origin, step, most, grid, box.address() % origin, pitch));
    }
    return pitch;
  }

  private static boolean isFloat(ElementType type) {
    return type == ElementType.FLOAT32 || type == ElementType.FLOAT16;
  }

  private static Format valuesOf(Format stored, Sampling sampling) {
    return isFloat(stored.type()) || sampling.normalizesValues
        ? new Format(ElementType.FLOAT32, stored.channels())
        : stored;
  }

  /** What a fetch returns. */
  Format values() {
    return valuesOf(box.format(), sampling);
  }

  int addressMode(int axis) {
    return switch (sampling.modes.get(axis)) {
      case CLAMP -> CuConst.CU_TR_ADDRESS_MODE_CLAMP;
      case BORDER -> CuConst.CU_TR_ADDRESS_MODE_BORDER;
      case WRAP -> CuConst.CU_TR_ADDRESS_MODE_WRAP;
      case MIRROR -> CuConst.CU_TR_ADDRESS_MODE_MIRROR;
    };
  }

  int filter() {
    return sampling.isLinear ? CuConst.CU_TR_FILTER_MODE_LINEAR : CuConst.CU_TR_FILTER_MODE_POINT;
  }

  int flags() {
    return (isFloat(values().type()) ? 0 : CuConst.CU_TRSF_READ_AS_INTEGER)
        | (sampling.normalizesCoordinates ? CuConst.CU_TRSF_NORMALIZED_COORDINATES : 0);
  }

  /** The driver's field is four floats, but for integer values it takes their bits as integers. */
  void writeBorder(Scratch scratch, long address) {
    for (int channel = 0; channel < box.format().channels(); channel++) {
      double value = sampling.border.get(channel % sampling.border.size());
      int bits =
          isFloat(values().type()) ? Float.floatToRawIntBits((float) value) : (int) (long) value;
      scratch.putInt(address + (long) channel * Float.BYTES, bits);
    }
  }
}
