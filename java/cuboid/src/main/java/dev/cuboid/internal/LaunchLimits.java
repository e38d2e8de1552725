package dev.cuboid.internal;

/** The limits on a launch's shape, which are those of every device since 2012. */
public final class LaunchLimits {
  public static final int MOST_BLOCKS_YZ = 65_535;
  public static final int DEEPEST_BLOCK = 64;

  private LaunchLimits() {}
}
