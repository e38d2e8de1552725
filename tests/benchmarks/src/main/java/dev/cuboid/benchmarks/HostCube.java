package dev.cuboid.benchmarks;

import java.util.stream.IntStream;

/** A cube of floats on the host, and single elements of what the operations should make of it. */
final class HostCube {
  final float[] values;
  private final int side;

  interface Plane {
    double at(int u, int v);
  }

  HostCube(float[] values, int side) {
    this.values = values;
    this.side = side;
  }

  /** Zero outside. */
  double at(int x, int y, int z) {
    boolean inside = Math.min(x, Math.min(y, z)) >= 0 && Math.max(x, Math.max(y, z)) < side;
    return inside ? values[x + side * (y + side * z)] : 0;
  }

  double sum() {
    return IntStream.range(0, values.length).parallel().mapToDouble(i -> values[i]).sum();
  }

  double maxAlongZ(int x, int y) {
    return IntStream.range(0, side).mapToDouble(z -> at(x, y, z)).max().orElseThrow();
  }

  /** With the nearest element beyond the edges. */
  double gaussian(int x, int y, int z, double sigma) {
    int radius = (int) Math.round(4 * sigma);
    double sum = 0;
    double weights = 0;
    for (int k = -radius; k <= radius; k++) {
      for (int j = -radius; j <= radius; j++) {
        for (int i = -radius; i <= radius; i++) {
          double weight = Math.exp(-(i * i + j * j + k * k) / (2 * sigma * sigma));
          sum += weight * at(clamp(x + i), clamp(y + j), clamp(z + k));
          weights += weight;
        }
      }
    }
    return sum / weights;
  }

  /** An element of a plane that is turned about its centre, from u towards v. */
  double turned(int u, int v, double radians, Plane plane) {
    double centre = (side - 1) / 2.0;
    double fromU = centre + Math.cos(radians) * (u - centre) + Math.sin(radians) * (v - centre);
    double fromV = centre - Math.sin(radians) * (u - centre) + Math.cos(radians) * (v - centre);
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
      int i = (int) Math.floor(fromU) + corner % 2;
      int j = (int) Math.floor(fromV) + corner / 2;
      sum += (1 - Math.abs(fromU - i)) * (1 - Math.abs(fromV - j)) * plane.at(i, j);
    }
    return sum;
  }

  private int clamp(int position) {
    return Math.max(0, Math.min(position, side - 1));
  }
}
