package dev.cuboid.benchmarks;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Scope;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Ops;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Floats on the host, and single elements of what the operations should make of them. */
final class HostGrid {
  private static final int CHECKED_ELEMENTS = 300;

  final float[] values;
  final Extent extent;

  interface Expected {
    double at(int x, int y, int z);
  }

  /** Seeded values from 0 to 1. */
  HostGrid(Extent extent) {
    this.extent = extent;
    values = Data.random(extent);
  }

  /** Seeded whole numbers below a bound, so that narrow types hold them exactly. */
  static HostGrid ofWholeNumbers(Extent extent, int bound) {
    HostGrid host = new HostGrid(extent);
    float[] values = host.values;
    IntStream.range(0, values.length)
        .parallel()
        .forEach(i -> values[i] = (int) (values[i] * bound));
    return host;
  }

  /** Returns these values in a pitched image or volume of a type, which a scope closes. */
  Grid upload(Scope scope, ElementType type) {
    Device gpu = scope.device();
    Grid floats =
        extent.depth() == 1
            ? Array2D.of(gpu, values, extent.width(), extent.height())
            : Volume3D.of(gpu, values, extent.width(), extent.height(), extent.depth());
    try (floats) {
      Grid typed = scope.own(Grid.like(floats, type));
      Ops.convert(floats, typed);
      return typed;
    }
  }

  /** Zero outside. */
  double at(int x, int y, int z) {
    boolean inside =
        Math.min(x, Math.min(y, z)) >= 0
            && x < extent.width()
            && y < extent.height()
            && z < extent.depth();
    return inside ? values[x + extent.width() * (y + extent.height() * z)] : 0;
  }

  double sum() {
    return IntStream.range(0, values.length).parallel().mapToDouble(i -> values[i]).sum();
  }

  double maxAlongZ(int x, int y) {
    return IntStream.range(0, extent.depth()).mapToDouble(z -> at(x, y, z)).max().orElseThrow();
  }

  /** With the nearest element beyond the edges. The sigmas are for x, y and z. */
  double gaussian(int x, int y, int z, double[] sigmas) {
    return blur(
        sigmas[2],
        z,
        extent.depth(),
        k ->
            blur(
                sigmas[1],
                y,
                extent.height(),
                j -> blur(sigmas[0], x, extent.width(), i -> at(i, j, k))));
  }

  private static double blur(double sigma, int centre, int length, IntToDoubleFunction line) {
    int radius = (int) Math.round(4 * sigma);
    double sum = line.applyAsDouble(centre);
    double weights = 1;
    for (int i = 1; i <= radius; i++) {
      double weight = Math.exp(-i * i / (2 * sigma * sigma));
      sum += weight * line.applyAsDouble(Math.max(centre - i, 0));
      sum += weight * line.applyAsDouble(Math.min(centre + i, length - 1));
      weights += 2 * weight;
    }
    return sum / weights;
  }

  /** Interpolates linearly where a matrix of 3 x 4 leads from (x, y, z). */
  double resampled(int x, int y, int z, double[] m) {
    double fromX = m[0] * x + m[1] * y + m[2] * z + m[3];
    double fromY = m[4] * x + m[5] * y + m[6] * z + m[7];
    double fromZ = m[8] * x + m[9] * y + m[10] * z + m[11];
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
      int i = (int) Math.floor(fromX) + corner % 2;
      int j = (int) Math.floor(fromY) + corner / 2 % 2;
      int k = (int) Math.floor(fromZ) + corner / 4;
      double weight =
          (1 - Math.abs(fromX - i)) * (1 - Math.abs(fromY - j)) * (1 - Math.abs(fromZ - k));
      sum += weight * at(i, j, k);
    }
    return sum;
  }

  /** Compares seeded elements of a result with what they should be. */
  static void check(String what, Grid result, double tolerance, Expected expected) {
    check(what, result, tolerance, CHECKED_ELEMENTS, expected);
  }

  static void check(String what, Grid result, double tolerance, int count, Expected expected) {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < count; i++) {
      int x = random.nextInt(result.width());
      int y = random.nextInt(result.height());
      int z = random.nextInt(result.depth());
      Array2D slice = result instanceof Volume3D volume ? volume.slice(z) : (Array2D) result;
      String element = "%s at (%d, %d, %d)".formatted(what, x, y, z);
      Data.checkClose(element, expected.at(x, y, z), slice.get(x, y), tolerance);
    }
  }
}
