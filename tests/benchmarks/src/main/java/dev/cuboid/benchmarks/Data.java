package dev.cuboid.benchmarks;

import dev.cuboid.Device;
import dev.cuboid.Extent;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Inputs for the benchmarks, and the check of their outputs. */
final class Data {
  private static final int BLOCK = 1 << 20;

  private Data() {}

  /** The large volume: 700³ on a GPU, and what the emulator can do in a moment otherwise. */
  static Extent largeVolume(Device gpu) {
    int side = gpu.isEmulated() ? 160 : 700;
    return new Extent(side, side, side);
  }

  /** Seeded values from 0 to 1. */
  static float[] random(Extent extent) {
    float[] values = new float[Math.toIntExact(extent.elements())];
    IntStream.rangeClosed(0, values.length / BLOCK)
        .parallel()
        .forEach(
            block -> {
              var random = new SplittableRandom(block);
              int end = Math.min(values.length, (block + 1) * BLOCK);
              for (int i = block * BLOCK; i < end; i++) {
                values[i] = random.nextFloat();
              }
            });
    return values;
  }

  static void checkEqual(String work, float[] expected, float[] actual) {
    int index = Arrays.mismatch(expected, actual);
    if (index >= 0) {
      throw new IllegalStateException(work + " gave a wrong value at index " + index);
    }
  }
}
