package dev.cuboid.benchmarks;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Times contenders in turns, so that drift in the machine falls on all of them alike. */
final class Timing {
  private static final int LEAST_ROUNDS = 3;
  private static final long WARM_UP_NANOS = 100_000_000;
  private static final long TURN_NANOS = 20_000_000;
  private static final long NANOS_PER_CONTENDER = 200_000_000;

  private Timing() {}

  /**
   * Returns each contender's median seconds for one run, after a warm-up. A run must end with the
   * device idle. A null contender gives NaN.
   */
  static double[] medians(@Nullable Runnable... contenders) {
    List<List<Long>> samples = new ArrayList<>();
    for (Runnable contender : contenders) {
      samples.add(new ArrayList<>());
      repeat(contender, WARM_UP_NANOS, new ArrayList<>());
    }
    long deadline = System.nanoTime() + NANOS_PER_CONTENDER * contenders.length;
    for (int round = 0; round < LEAST_ROUNDS || System.nanoTime() < deadline; round++) {
      for (int i = 0; i < contenders.length; i++) {
        repeat(contenders[i], TURN_NANOS, samples.get(i));
      }
    }
    return samples.stream().mapToDouble(Timing::medianSeconds).toArray();
  }

  /** A quicker and rougher median, for a sweep over hundreds of cases that take milliseconds. */
  static double briefMedian(Runnable work) {
    work.run();
    List<Long> samples = new ArrayList<>();
    for (int round = 0; round < LEAST_ROUNDS; round++) {
      repeat(work, TURN_NANOS / LEAST_ROUNDS, samples);
    }
    return medianSeconds(samples);
  }

  private static void repeat(@Nullable Runnable contender, long nanos, List<Long> samples) {
    long deadline = System.nanoTime() + nanos;
    while (contender != null && System.nanoTime() < deadline) {
      long start = System.nanoTime();
      contender.run();
      samples.add(System.nanoTime() - start);
    }
  }

  private static double medianSeconds(List<Long> nanos) {
    if (nanos.isEmpty()) {
      return Double.NaN;
    }
    return nanos.stream().sorted().toList().get(nanos.size() / 2) / 1e9;
  }
}
