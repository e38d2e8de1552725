package dev.cuboid.tests.queue;

import dev.cuboid.Device;
import dev.cuboid.Kernel;
import dev.cuboid.junit.CuboidTest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several threads run {@linkplain RandomProgram random programs} on one device at once. */
@CuboidTest
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RandomProgramsTest {
  private static final int THREADS = 4;
  private static final int ROUNDS = 6;
  private static final int STEPS = 250;

  @ParameterizedTest
  @ValueSource(ints = {0, 5, 30})
  void everyThreadSeesWhatTheSequentialModelSays(int failuresIn100, Device gpu) throws Exception {
    Kernel kernel = gpu.compile(RandomProgram.SOURCE).kernel("step");
    long firstSeed = Long.getLong("cuboid.tests.seed", 1) * 1000 + failuresIn100 * 100L;
    List<Callable<Void>> programs = new ArrayList<>();
    for (long seed = firstSeed; seed < firstSeed + THREADS * ROUNDS; seed++) {
      programs.add(program(gpu, kernel, seed, failuresIn100));
    }
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Void> result : threads.invokeAll(programs)) {
        result.get();
      }
    } finally {
      threads.shutdown();
    }
    // Each program's last downloads have told it all, so nothing is left to throw.
    gpu.synchronize();
  }

  private static Callable<Void> program(Device gpu, Kernel kernel, long seed, int failuresIn100) {
    return () -> {
      try (RandomProgram program = new RandomProgram(gpu, kernel, seed, failuresIn100)) {
        program.run(STEPS);
        return null;
      } catch (AssertionError | RuntimeException failure) {
        throw new AssertionError("seed " + seed, failure);
      }
    };
  }
}
