package dev.cuboid.samples.objects;

/** How a sample shows its result, and fails if that is wrong. */
final class Check {
  private Check() {}

  static void equal(String what, double expected, double actual) {
    if (expected != actual) {
      throw new AssertionError(what + " is " + actual + ", not " + expected);
    }
    System.out.println(what + " is " + actual);
  }

  static void refused(Runnable mistake) {
    try {
      mistake.run();
    } catch (IllegalArgumentException refusal) {
      System.out.println("Refused: " + refusal.getMessage());
      return;
    }
    throw new AssertionError("the mistake was not refused");
  }
}
