package dev.cuboid.internal;

/** Where Cuboid reports what it cannot throw: the {@code System.Logger} named "dev.cuboid". */
public final class Warnings {
  private static final String LOGGER = "dev.cuboid";

  private Warnings() {}

  public static void log(String message) {
    System.getLogger(LOGGER).log(System.Logger.Level.WARNING, message);
  }

  /** Closes the user's object. It never throws, so that one object cannot keep others open. */
  public static void closeLogging(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Throwable failure) {
      log("Closing " + resource + " failed", failure);
    }
  }

  public static void log(String message, Throwable cause) {
    System.getLogger(LOGGER).log(System.Logger.Level.WARNING, message, cause);
  }
}
