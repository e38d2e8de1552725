package dev.cuboid.tests.reliability;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.junit.jupiter.api.function.Executable;

/** Calls that are wrong by construction, each with the exception that it must get. */
abstract class Mistakes {
  private record Mistake(Class<?> refusal, Executable call) {}

  final SplittableRandom random = BadCallsTest.seededRandom();
  private final List<Mistake> mistakes = new ArrayList<>();

  final void expect(Class<?> refusal, Executable... calls) {
    for (Executable call : calls) {
      mistakes.add(new Mistake(refusal, call));
    }
  }

  /** Makes the mistakes in turn, each time with new numbers. */
  final void assertRefusals(int calls) {
    for (int i = 0; i < calls; i++) {
      try {
        assertRefused(mistakes.get(i % mistakes.size()));
      } catch (AssertionError wrong) {
        throw new AssertionError("mistake " + i % mistakes.size() + ", call " + i, wrong);
      }
    }
  }

  /** The exact class, since a subclass would be an accident that happens to fit. */
  private static void assertRefused(Mistake mistake) {
    Throwable thrown = assertThrows(Throwable.class, mistake.call);
    assertEquals(mistake.refusal, thrown.getClass(), thrown::toString);
    if (mistake.refusal != NullPointerException.class) {
      assertFalse(Objects.toString(thrown.getMessage(), "").isBlank(), "there is no message");
    }
  }

  final int notPositive() {
    return random.nextInt(8) == 0
        ? 0
        : (random.nextInt() | Integer.MIN_VALUE) >> random.nextInt(32);
  }

  final int huge() {
    return Integer.MAX_VALUE - random.nextInt(2) * random.nextInt(1 << 30);
  }

  /** A number that is not from 0 to below {@code end}. */
  final int outside(int end) {
    return switch (random.nextInt(3)) {
      case 0 -> end + random.nextInt(3);
      case 1 -> huge();
      default -> Math.min(-1, notPositive());
    };
  }

  /** A length near the right one. */
  final int other(int right) {
    int length = random.nextInt(2 * right);
    return length < right ? length : length + 1;
  }
}
