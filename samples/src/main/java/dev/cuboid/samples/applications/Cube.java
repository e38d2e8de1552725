package dev.cuboid.samples.applications;

/** Makes and compares the flat arrays of volumes whose sides are equal. */
record Cube(int side) {
  /** A value for each position. */
  interface Field {
    double at(int x, int y, int z);
  }

  int index(int x, int y, int z) {
    return x + side * (y + side * z);
  }

  float[] sample(Field field) {
    float[] voxels = new float[side * side * side];
    for (int z = 0; z < side; z++) {
      for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
          voxels[index(x, y, z)] = (float) field.at(x, y, z);
        }
      }
    }
    return voxels;
  }

  /** Prints the largest difference, and throws if it is over the tolerance or NaN. */
  static void check(String what, float[] expected, float[] actual, double tolerance) {
    double worst = 0;
    for (int i = 0; i < expected.length; i++) {
      worst = Math.max(worst, Math.abs(expected[i] - actual[i]));
    }
    if (Double.isNaN(worst) || worst > tolerance) {
      throw new AssertionError("%s is off by %g, over %g".formatted(what, worst, tolerance));
    }
    System.out.printf("%s is correct to within %.1e%n", what, worst);
  }
}
