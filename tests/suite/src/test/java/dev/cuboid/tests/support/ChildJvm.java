package dev.cuboid.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A finished run of a main class in a JVM of its own, for what would spoil the suite's. */
public record ChildJvm(int exitCode, String output) {
  private static final long HANG_MINUTES = 5;

  /**
   * Runs with the suite's class path, home folder and {@code cuboid.*} properties, then {@code
   * jvmOptions}.
   */
  public static ChildJvm run(Class<?> main, List<String> jvmOptions, String... arguments)
      throws IOException, InterruptedException {
    return runWith(List.of(java()), main, jvmOptions, arguments);
  }

  /** The launcher of the JVM that runs the suite. */
  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** As {@link #run}, where {@code launcher} is a command that ends in some {@code java}. */
  public static ChildJvm runWith(
      List<String> launcher, Class<?> main, List<String> jvmOptions, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(launcher);
    if (!PackerRun.isActive()) {
      // gradle/java.gradle explains the second flag. The third saves a short-lived JVM much work.
      // The packer's run keeps the optimizing compiler, as users' programs do.
      command.addAll(
          List.of("-Xcheck:jni", "-XX:+AllowUserSignalHandlers", "-XX:TieredStopAtLevel=1"));
    }
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("cuboid."))
        .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
    command.add("-Duser.home=" + System.getProperty("user.home"));
    command.addAll(jvmOptions);
    command.add(main.getName());
    command.addAll(List.of(arguments));

    Path log = Files.createTempFile("cuboid-child", ".log");
    Process child =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean ended = child.waitFor(HANG_MINUTES, TimeUnit.MINUTES);
      String output = new String(Files.readAllBytes(log), UTF_8);
      assertTrue(ended, () -> main.getName() + " hangs:\n" + output);
      return new ChildJvm(child.exitValue(), output);
    } finally {
      child.destroyForcibly();
      // Windows may hold a file for a moment after the process that wrote it has ended.
      if (!log.toFile().delete()) {
        log.toFile().deleteOnExit();
      }
    }
  }

  /** Asserts a clean exit with no complaint from {@code -Xcheck:jni}, and returns the output. */
  public String assertSucceeded() {
    assertEquals(0, exitCode, output);
    assertTrue(!output.contains("WARNING in native method"), output);
    return output;
  }
}
