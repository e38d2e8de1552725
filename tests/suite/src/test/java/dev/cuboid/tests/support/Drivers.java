package dev.cuboid.tests.support;

import dev.cuboid.internal.natives.NativeLibrary;

/** Which driver the suite runs on. */
public final class Drivers {
  private Drivers() {}

  public static boolean isEmulated() {
    return NativeLibrary.driver().emulated();
  }
}
