package dev.cuboid.tests.reliability;

import dev.cuboid.tests.support.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded by {@code cuboid.tests.seed}. Each has a JVM of its own, so a crash is just a failure. */
class BadCallsTest {
  private static final List<String> OPTIONS =
      List.of(
          "-Dcuboid.emulator.devices=2",
          "-Dcuboid.emulator.memoryMiB=64",
          "-XX:-OmitStackTraceInFastThrow");

  @TempDir Path folder;

  @Test
  void theObjectsRefuseEachKindOfMistakeWithItsException() throws Exception {
    run(BadObjectCalls.class, 40_000);
  }

  @Test
  void operationsFilesAndBricksRefuseEachKindOfMistakeWithItsException() throws Exception {
    run(BadProcessingCalls.class, 10_000);
  }

  @Test
  void theDriverApiRefusesEachKindOfMistake() throws Exception {
    run(BadDriverCalls.class, 30_000);
  }

  @Test
  void theRuntimeApiRefusesEachKindOfMistake() throws Exception {
    run(BadRuntimeCalls.class, 20_000);
  }

  @Test
  void noMixOfArgumentsGetsAnUndocumentedException() throws Exception {
    run(RandomObjectCalls.class, 30_000);
  }

  private void run(Class<?> main, int calls) throws Exception {
    ChildJvm child = ChildJvm.run(main, OPTIONS, String.valueOf(calls), folder.toString());
    System.out.print(child.assertSucceeded());
  }

  static SplittableRandom seededRandom() {
    return new SplittableRandom(Long.getLong("cuboid.tests.seed", 1));
  }
}
