package dev.cuboid.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a part of a benchmark in a JVM of its own, which has this one's settings. */
final class ChildJvm {
  private static final String RESULT = "result: ";

  private ChildJvm() {}

  /** How the child gives one of its results. */
  static void print(String result) {
    System.out.println(RESULT + result);
  }

  /** Returns what the child has given to {@link #print}. */
  static List<String> results(
      Class<?> main, List<String> options, Map<String, String> environment, List<?> arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("cuboid."))
        .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
    command.addAll(options);
    command.add(main.getName());
    arguments.forEach(argument -> command.add(argument.toString()));

    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process child = builder.start();
    List<String> printed = child.inputReader(UTF_8).lines().toList();
    if (child.waitFor() != 0) {
      throw new IllegalStateException("the run failed:\n" + String.join("\n", printed));
    }
    return printed.stream()
        .filter(line -> line.startsWith(RESULT))
        .map(line -> line.substring(RESULT.length()))
        .toList();
  }
}
