package dev.cuboid.tests.objects;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import org.junit.jupiter.api.function.Executable;

/** Inputs and checks that the tests of the objects share. */
final class Fixtures {
  private Fixtures() {}

  /** Element i is i. */
  static float[] ramp(int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = i;
    }
    return values;
  }

  static float[] poison(int length) {
    float[] values = new float[length];
    Arrays.fill(values, -1);
    return values;
  }

  /** Asserts that a call throws, with a message that holds each fragment. */
  static void assertRefused(Class<? extends Throwable> type, Executable call, String... fragments) {
    String message = String.valueOf(assertThrows(type, call).getMessage());
    for (String fragment : fragments) {
      assertTrue(message.contains(fragment), () -> "\"" + fragment + "\" is not in: " + message);
    }
  }
}
