package dev.cuboid.internal.natives;

import java.util.Locale;

/** The operating system and processor that this JVM runs on. */
public final class Platform {
  private Platform() {}

  /** Such as "linux-x86_64". The build derives the same name. */
  public static String name() {
    String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch", "").replace("amd64", "x86_64");
    return system.replaceFirst(" .*", "") + "-" + processor;
  }

  public static boolean isWindows() {
    return name().startsWith("windows");
  }
}
