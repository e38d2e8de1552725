package dev.cuboid.tests.support;

import java.util.Arrays;

/** Arrays for tests to start from. */
public final class Floats {
  private Floats() {}

  /** Element i is i. */
  public static float[] ramp(int length) {
    return ramp(length, 1);
  }

  public static float[] ramp(int length, float step) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = i * step;
    }
    return values;
  }

  /** Element i is {@code first + i}. */
  public static float[] rampFrom(int first, int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = (float) (first + i);
    }
    return values;
  }

  public static float[] filled(int length, float value) {
    float[] values = new float[length];
    Arrays.fill(values, value);
    return values;
  }

  /** For an output: no ramp holds its value. */
  public static float[] poison(int length) {
    return filled(length, -1);
  }
}
