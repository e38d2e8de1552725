package dev.cuboid.tests.support;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.function.Executable;

/** Asserts that a call throws, with a message that holds each phrase. */
public final class Refusals {
  private Refusals() {}

  public static void assertRefused(Executable call, String... phrases) {
    assertRefused(IllegalArgumentException.class, call, phrases);
  }

  public static void assertRefused(
      Class<? extends Throwable> type, Executable call, String... phrases) {
    String message = String.valueOf(assertThrows(type, call).getMessage());
    for (String phrase : phrases) {
      assertTrue(message.contains(phrase), () -> "no \"" + phrase + "\" in: " + message);
    }
  }
}
