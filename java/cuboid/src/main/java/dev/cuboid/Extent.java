package dev.cuboid;

/**
 * A size in elements. Every side is at least 1, and a 2D extent has depth 1.
 *
 * @param width the size along x, which varies fastest
 * @param height the size along y
 * @param depth the size along z
 */
public record Extent(int width, int height, int depth) {
  /** So that the byte count of the widest element, four doubles, still fits a long. */
  private static final long MAX_ELEMENTS = 1L << 57;

  /**
   * Checks the sides.
   *
   * @throws IllegalArgumentException if a side is below 1, or the product is over 2<sup>57</sup>
   */
  public Extent {
    if (width < 1 || height < 1 || depth < 1) {
      throw new IllegalArgumentException(
          "every side must be at least 1, but the extent is " + describe(width, height, depth));
    }
    if ((long) width * height > MAX_ELEMENTS / depth) {
      throw new IllegalArgumentException(
          describe(width, height, depth) + " is over the limit of " + MAX_ELEMENTS + " elements");
    }
  }

  /** A 2D extent. */
  public Extent(int width, int height) {
    this(width, height, 1);
  }

  /** Returns width × height × depth. */
  public long elements() {
    return (long) width * height * depth;
  }

  /** Returns the sides as in "3 x 2 x 5", leaving out a depth of 1. */
  @Override
  public String toString() {
    return describe(width, height, depth);
  }

  private static String describe(int width, int height, int depth) {
    return width + " x " + height + (depth == 1 ? "" : " x " + depth);
  }
}
