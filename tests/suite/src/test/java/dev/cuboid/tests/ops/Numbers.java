package dev.cuboid.tests.ops;

import dev.cuboid.ElementType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Each element type's rounding and bytes, written without the library. */
final class Numbers {
  private static final int HALF_SIGN = 0x8000;
  private static final int HALF_INFINITY = 0x7c00;

  /** The non-negative halves by their bits, with 65,536 in the place of infinity. */
  private static final double[] HALVES =
      IntStream.rangeClosed(0, HALF_INFINITY)
          .mapToDouble(
              bits ->
                  bits < 1024
                      ? Math.scalb((double) bits, -24)
                      : Math.scalb(1024.0 + bits % 1024, bits / 1024 - 25))
          .toArray();

  private Numbers() {}

  static double round(double value, ElementType type) {
    return switch (type) {
      case UINT8 -> whole(value, 0, 255);
      case INT8 -> whole(value, -128, 127);
      case UINT16 -> whole(value, 0, 65_535);
      case INT16 -> whole(value, -32_768, 32_767);
      case UINT32 -> whole(value, 0, 4_294_967_295.0);
      case INT32 -> whole(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case FLOAT16 -> fromHalf(toHalf(value));
      case FLOAT32 -> (float) value;
      case FLOAT64 -> value;
      // The greatest of each type is no double, and reads back as the next power of two.
      case INT64 -> whole(value, -0x1p63, 0x1p63);
      case UINT64 -> whole(value, 0, 0x1p64);
    };
  }

  /** How far rounding to the type can move a value of at most 128 in size. */
  static double roundingError(ElementType type) {
    return switch (type) {
      case FLOAT16 -> 1.0 / 32;
      case FLOAT32 -> Math.ulp(64f) / 2;
      case FLOAT64 -> 0;
      default -> 0.5;
    };
  }

  static double read(ByteBuffer bytes, ElementType type) {
    return switch (type) {
      case UINT8 -> Byte.toUnsignedInt(bytes.get());
      case INT8 -> bytes.get();
      case UINT16 -> Short.toUnsignedInt(bytes.getShort());
      case INT16 -> bytes.getShort();
      case UINT32 -> (double) Integer.toUnsignedLong(bytes.getInt());
      case INT32 -> bytes.getInt();
      case FLOAT16 -> fromHalf(Short.toUnsignedInt(bytes.getShort()));
      case FLOAT32 -> bytes.getFloat();
      case FLOAT64 -> bytes.getDouble();
      case INT64 -> (double) bytes.getLong();
      case UINT64 -> Double.parseDouble(Long.toUnsignedString(bytes.getLong()));
    };
  }

  static void write(ByteBuffer bytes, ElementType type, double value) {
    switch (type) {
      case UINT8, INT8 -> bytes.put((byte) (long) value);
      case UINT16, INT16 -> bytes.putShort((short) (long) value);
      case UINT32, INT32 -> bytes.putInt((int) (long) value);
      case FLOAT16 -> bytes.putShort((short) toHalf(value));
      case FLOAT32 -> bytes.putFloat((float) value);
      case FLOAT64 -> bytes.putDouble(value);
      case INT64 -> bytes.putLong((long) value);
      case UINT64 ->
          bytes.putLong(value < 0x1p63 ? (long) value : (long) (value - 0x1p63) | Long.MIN_VALUE);
    }
  }

  private static double whole(double value, double least, double most) {
    return Double.isNaN(value) ? 0 : Math.max(least, Math.min(most, Math.rint(value))) + 0.0;
  }

  private static int toHalf(double value) {
    if (Double.isNaN(value)) {
      return HALF_SIGN - 1;
    }
    double size = Math.min(Math.abs(value), HALVES[HALF_INFINITY]);
    int bits = Arrays.binarySearch(HALVES, size);
    if (bits < 0) {
      int above = -bits - 1;
      double middle = (HALVES[above - 1] + HALVES[above]) / 2;
      bits = size > middle || (size == middle && above % 2 == 0) ? above : above - 1;
    }
    return Math.copySign(1, value) < 0 ? HALF_SIGN | bits : bits;
  }

  private static double fromHalf(int bits) {
    int size = bits % HALF_SIGN;
    if (size > HALF_INFINITY) {
      return Double.NaN;
    }
    return (bits < HALF_SIGN ? 1 : -1)
        * (size == HALF_INFINITY ? Double.POSITIVE_INFINITY : HALVES[size]);
  }
}
