package dev.cuboid;

import dev.cuboid.internal.natives.CuConst;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** What one element is, and how its values are written as bytes. */
record Format(ElementType type, int channels) {
  static final Format FLOAT = new Format(ElementType.FLOAT32, 1);
  static final int MAX_CHANNELS = 4;
  static final String CONVERSION_HINT = "; copies never convert, but Ops.convert does";

  Format {
    Objects.requireNonNull(type, "type");
    if (channels != 1 && channels != 2 && channels != 4) {
      throw new IllegalArgumentException("an element has 1, 2 or 4 channels, not " + channels);
    }
  }

  int bytes() {
    return type.bytes() * channels;
  }

  /** The end of the message for a copy with another format, which is empty if the types agree. */
  String hintFor(Format other) {
    return type == other.type ? "" : CONVERSION_HINT;
  }

  /** The {@code CUarray_format} of arrays and textures. */
  int arrayFormat() {
    return switch (type) {
      case UINT8 -> CuConst.CU_AD_FORMAT_UNSIGNED_INT8;
      case INT8 -> CuConst.CU_AD_FORMAT_SIGNED_INT8;
      case UINT16 -> CuConst.CU_AD_FORMAT_UNSIGNED_INT16;
      case INT16 -> CuConst.CU_AD_FORMAT_SIGNED_INT16;
      case UINT32 -> CuConst.CU_AD_FORMAT_UNSIGNED_INT32;
      case INT32 -> CuConst.CU_AD_FORMAT_SIGNED_INT32;
      case FLOAT16 -> CuConst.CU_AD_FORMAT_HALF;
      case FLOAT32 -> CuConst.CU_AD_FORMAT_FLOAT;
      case FLOAT64 ->
          throw new IllegalArgumentException(
              "CUDA arrays and textures cannot hold FLOAT64; use PITCHED or DENSE storage");
    };
  }

  ByteBuffer newElement() {
    return ByteBuffer.allocate(bytes()).order(ByteOrder.nativeOrder());
  }

  /** The bytes of an element, from one value for each channel or one for all. */
  ByteBuffer encode(double... values) {
    if (values.length != 1 && values.length != channels) {
      throw new IllegalArgumentException(
          "%d values do not fit an element of %s".formatted(values.length, this));
    }
    ByteBuffer element = newElement();
    for (int channel = 0; channel < channels; channel++) {
      double value = values[channel % values.length];
      switch (type) {
        case UINT8 -> element.put((byte) integer(value, 0, 0xff));
        case INT8 -> element.put((byte) integer(value, Byte.MIN_VALUE, Byte.MAX_VALUE));
        case UINT16 -> element.putShort((short) integer(value, 0, 0xffff));
        case INT16 -> element.putShort((short) integer(value, Short.MIN_VALUE, Short.MAX_VALUE));
        case UINT32 -> element.putInt((int) integer(value, 0, 0xffff_ffffL));
        case INT32 -> element.putInt((int) integer(value, Integer.MIN_VALUE, Integer.MAX_VALUE));
        case FLOAT16 -> element.putShort(HalfFloats.encode(value));
        case FLOAT32 -> element.putFloat((float) value);
        case FLOAT64 -> element.putDouble(value);
      }
    }
    return element.rewind();
  }

  private long integer(double value, long least, long most) {
    if (!(value >= (double) least && value <= (double) most && value == Math.rint(value))) {
      throw new IllegalArgumentException(
          "%s holds whole numbers from %d to %d, not %s".formatted(type, least, most, value));
    }
    return (long) value;
  }

  double decode(ByteBuffer element, int channel) {
    int at = channel * type.bytes();
    return switch (type) {
      case UINT8 -> Byte.toUnsignedInt(element.get(at));
      case INT8 -> element.get(at);
      case UINT16 -> Short.toUnsignedInt(element.getShort(at));
      case INT16 -> element.getShort(at);
      case UINT32 -> (double) Integer.toUnsignedLong(element.getInt(at));
      case INT32 -> element.getInt(at);
      case FLOAT16 -> HalfFloats.decode(element.getShort(at));
      case FLOAT32 -> element.getFloat(at);
      case FLOAT64 -> element.getDouble(at);
    };
  }

  @Override
  public String toString() {
    return channels == 1 ? type.toString() : channels + "-channel " + type;
  }
}
