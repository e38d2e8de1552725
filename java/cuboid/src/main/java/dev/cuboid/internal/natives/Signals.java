package dev.cuboid.internal.natives;

import java.util.function.IntSupplier;

/** NVRTC replaces the JVM's handlers for Ctrl-C and SIGTERM, which run the shutdown hooks. */
public final class Signals {
  private Signals() {}

  /** Runs a compile, and puts the handlers back as they were. */
  public static int keepingHandlers(IntSupplier compile) {
    save();
    try {
      return compile.getAsInt();
    } finally {
      restore();
    }
  }

  private static native void save();

  private static native void restore();
}
