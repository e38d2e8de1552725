package dev.cuboid.bricks;

/**
 * Reading, computing or writing a brick failed. The cause says how, and this says where. If several
 * bricks were being read or written together, it gives the first.
 */
public final class BrickException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The position of the brick's first element along x. */
  private final long x;

  /** Along y. */
  private final long y;

  /** Along z. */
  private final long z;

  BrickException(Place place, Throwable cause) {
    super(place + " failed: " + cause, cause);
    x = place.x();
    y = place.y();
    z = place.z();
  }

  /** Returns the brick's {@link Brick#x()}. */
  public long x() {
    return x;
  }

  /** Returns the brick's {@link Brick#y()}. */
  public long y() {
    return y;
  }

  /** Returns the brick's {@link Brick#z()}. */
  public long z() {
    return z;
  }
}
