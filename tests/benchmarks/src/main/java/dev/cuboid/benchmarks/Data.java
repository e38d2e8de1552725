package dev.cuboid.benchmarks;

import dev.cuboid.Device;
import dev.cuboid.Extent;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Inputs for the benchmarks, and the check of their outputs. */
final class Data {
  /** What outputs hold before the work. Every type can hold it, and no right result does. */
  static final double POISON = 127;

  private static final int BLOCK = 1 << 20;

  private Data() {}

  /** The large volume: 700³ on a GPU, and what the emulator can do in a moment otherwise. */
  static Extent largeVolume(Device gpu) {
    int side = gpu.isEmulated() ? 160 : 700;
    return new Extent(side, side, side);
  }

  /** The large image: 2048² on a GPU. */
  static Extent largeImage(Device gpu) {
    int side = gpu.isEmulated() ? 256 : 2048;
    return new Extent(side, side);
  }

  /** A constant's name in a table, and for NumPy. */
  static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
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

  static void checkClose(String what, double expected, double actual, double tolerance) {
    if (!(Math.abs(expected - actual) <= tolerance)) {
      throw new IllegalStateException("%s is %s, not %s".formatted(what, actual, expected));
    }
  }

  static void checkEqual(String work, float[] expected, float[] actual) {
    int index = Arrays.mismatch(expected, actual);
    if (index >= 0) {
      throw new IllegalStateException(work + " gave a wrong value at index " + index);
    }
  }
}
