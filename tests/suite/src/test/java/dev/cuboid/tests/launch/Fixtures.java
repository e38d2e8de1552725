package dev.cuboid.tests.launch;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Extent;
import java.util.Arrays;
import org.junit.jupiter.api.function.Executable;

/** What the tests of kernels share. */
final class Fixtures {
  static final Extent ONE = new Extent(1, 1);

  static final String SCALE =
      """
      #include <cuboid.cuh>
      extern "C" __global__ void scale(cuboid::View3D<float> in, cuboid::View3D<float> out, float k) {
        int3 p = cuboid::index3D();
        if (out.contains(p)) out(p.x, p.y, p.z) = k * in(p.x, p.y, p.z);
      }\
      """;

  private Fixtures() {}

  static float[] ramp(int length) {
    return ramp(length, 1);
  }

  static float[] ramp(int length, float step) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = i * step;
    }
    return values;
  }

  static float[] filled(int length, float value) {
    float[] values = new float[length];
    Arrays.fill(values, value);
    return values;
  }

  static void assertRefused(Executable call, String... phrases) {
    assertFails(IllegalArgumentException.class, call, phrases);
  }

  static void assertFails(Class<? extends Throwable> type, Executable call, String... phrases) {
    String message = assertThrows(type, call).getMessage();
    for (String phrase : phrases) {
      assertTrue(message.contains(phrase), () -> "no \"" + phrase + "\" in: " + message);
    }
  }
}
