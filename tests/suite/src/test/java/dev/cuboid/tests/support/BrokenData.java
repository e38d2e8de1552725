package dev.cuboid.tests.support;

import dev.cuboid.HostVolume;

/** Host data whose copy fails only once it runs, on either driver. */
public final class BrokenData {
  private BrokenData() {}

  /** One row of ints for each slice, of which the last vanishes after it has been checked. */
  public static HostVolume ints(int width, int depth) {
    return withoutLast(new int[depth][width], width);
  }

  /** The same with floats. */
  public static HostVolume floats(int width, int depth) {
    return withoutLast(new float[depth][width], width);
  }

  private static HostVolume withoutLast(Object[] slices, int width) {
    HostVolume host = HostVolume.ofSlices(slices, width, 1);
    slices[slices.length - 1] = null;
    return host;
  }
}
