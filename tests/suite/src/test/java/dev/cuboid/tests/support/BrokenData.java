package dev.cuboid.tests.support;

import dev.cuboid.HostVolume;

/** Host data whose copy fails only once it runs, on either driver. */
public final class BrokenData {
  private BrokenData() {}

  /** One row of ints for each slice, of which the last vanishes after it has been checked. */
  public static HostVolume ints(int width, int depth) {
    Object[] slices = new int[depth][width];
    HostVolume host = HostVolume.ofSlices(slices, width, 1);
    slices[depth - 1] = null;
    return host;
  }
}
