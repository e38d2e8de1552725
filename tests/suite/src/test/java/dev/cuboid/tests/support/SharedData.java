package dev.cuboid.tests.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** Reference files that are not ours to ship. */
public final class SharedData {
  private static final String PROPERTY = "cuboid.tests.shared";

  private SharedData() {}

  /** Returns a file of the reference folder, or skips the test if no folder was given. */
  public static Path file(String name) {
    String folder = System.getProperty(PROPERTY, "");
    assumeTrue(!folder.isEmpty(), "needs the reference folder: -P" + PROPERTY + "=FOLDER");
    return Path.of(folder, name);
  }
}
