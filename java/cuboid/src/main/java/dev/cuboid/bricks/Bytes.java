package dev.cuboid.bricks;

/** Sums and products of sizes that stop at the largest long, which is over every budget. */
final class Bytes {
  private Bytes() {}

  static long plus(long a, long b) {
    return a > Long.MAX_VALUE - b ? Long.MAX_VALUE : a + b;
  }

  static long times(long a, long b) {
    return b != 0 && a > Long.MAX_VALUE / b ? Long.MAX_VALUE : a * b;
  }
}
