package dev.cuboid.internal.memory;

/** IEEE 754 binary16, which Java converts by itself only from release 20 on. */
final class HalfFloats {
  private static final int FRACTION_BITS = 10;
  private static final int IMPLIED_ONE = 1 << FRACTION_BITS;
  private static final int MIN_EXPONENT = -14;
  private static final int SIGN = 0x8000;
  private static final int INFINITY = 0x7c00;
  private static final int NAN = 0x7e00;

  private HalfFloats() {}

  /** Rounds to the nearest half, and to the even one in a tie. */
  static short encode(double value) {
    if (Double.isNaN(value)) {
      return NAN;
    }
    int sign = Math.copySign(1, value) < 0 ? SIGN : 0;
    int exponent = Math.max(Math.getExponent(value), MIN_EXPONENT);
    double significand = Math.rint(Math.scalb(Math.abs(value), FRACTION_BITS - exponent));
    // The implied one, and any carry from rounding, add to the exponent field.
    double magnitude = (exponent - MIN_EXPONENT) * IMPLIED_ONE + significand;
    return (short) (sign | (int) Math.min(magnitude, INFINITY));
  }

  static double decode(short bits) {
    int magnitude = bits & (SIGN - 1);
    double sign = bits < 0 ? -1 : 1;
    if (magnitude >= INFINITY) {
      return magnitude == INFINITY ? sign * Double.POSITIVE_INFINITY : Double.NaN;
    }
    int steps = Math.max(magnitude / IMPLIED_ONE - 1, 0);
    double significand = magnitude - steps * IMPLIED_ONE;
    return sign * Math.scalb(significand, steps + MIN_EXPONENT - FRACTION_BITS);
  }
}
