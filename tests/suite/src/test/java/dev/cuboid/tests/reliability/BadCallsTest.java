package dev.cuboid.tests.reliability;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.tests.support.ChildJvm;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Seeded by {@code cuboid.tests.seed}. Each has a JVM of its own, so a crash is just a failure. */
class BadCallsTest {
  private static final List<String> OPTIONS =
      List.of(
          "-Dcuboid.emulator.devices=2",
          "-Dcuboid.emulator.memoryMiB=64",
          "-XX:-OmitStackTraceInFastThrow");

  @Test
  void theObjectsRefuseEachKindOfMistakeWithItsException() throws Exception {
    run(BadObjectCalls.class, 50_000);
  }

  @Test
  void theRawLayerRefusesEachKindOfMistake() throws Exception {
    run(BadRawCalls.class, 50_000);
  }

  @Test
  void noMixOfArgumentsGetsAnUndocumentedException() throws Exception {
    run(RandomObjectCalls.class, 30_000);
  }

  private static void run(Class<?> main, int calls) throws Exception {
    System.out.print(ChildJvm.run(main, OPTIONS, String.valueOf(calls)).assertSucceeded());
  }

  static SplittableRandom seededRandom() {
    return new SplittableRandom(Long.getLong("cuboid.tests.seed", 1));
  }

  /** The exact class, since a subclass would be an accident that happens to fit. */
  static void assertRefusal(Class<?> expected, Throwable thrown) {
    assertEquals(expected, thrown.getClass(), thrown::toString);
    if (expected != NullPointerException.class) {
      assertTrue(thrown.getMessage() != null, "there is no message");
      assertFalse(thrown.getMessage().isBlank(), "the message is blank");
    }
  }
}
