package dev.cuboid.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.cuboid.Device;
import dev.cuboid.Grid;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * CuPy on the same GPU. cupy_peer.py takes its times itself, so the child process costs it nothing.
 */
final class Cupy implements AutoCloseable {
  private final @Nullable Process python;
  private final String description;

  /** One of the works that the script names, with its numbers in CuPy's order of z, y, x. */
  record Work(String name, List<Double> numbers) {
    static Work of(String name, double... numbers) {
      return new Work(name, Arrays.stream(numbers).boxed().toList());
    }
  }

  Cupy(Device gpu) throws IOException, InterruptedException {
    if (gpu.isEmulated() || !isInstalled()) {
      python = null;
      description = "CuPy is left out: it needs a GPU, and a python3 that has it.";
      return;
    }
    try (InputStream script = requireNonNull(Cupy.class.getResourceAsStream("cupy_peer.py"))) {
      python =
          new ProcessBuilder("python3", "-c", new String(script.readAllBytes(), UTF_8))
              .redirectError(Redirect.INHERIT)
              .start();
    }
    description = "The peer is CuPy " + answer(python) + ".";
  }

  /** The version, or why there are no times. */
  String description() {
    return description;
  }

  /** The median for a work on random data like a grid's, or NaN without CuPy. */
  double seconds(Work work, Grid like) {
    if (python == null) {
      return Double.NaN;
    }
    String shape = (like.dimensions() == 3 ? like.depth() + "," : "") + like.height();
    String numbers = work.numbers().stream().map(String::valueOf).collect(Collectors.joining(" "));
    try {
      BufferedWriter requests = python.outputWriter(UTF_8);
      requests.write(
          "%s %s,%d %s %s\n"
              .formatted(
                  Data.nameOf(like.elementType()), shape, like.width(), work.name(), numbers));
      requests.flush();
      return Double.parseDouble(answer(python));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String answer(Process python) throws IOException {
    String line = python.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException("cupy_peer.py ended without an answer");
    }
    return line;
  }

  private static boolean isInstalled() throws InterruptedException {
    var probe = new ProcessBuilder("python3", "-c", "import cupy").redirectError(Redirect.DISCARD);
    try {
      return probe.start().waitFor() == 0;
    } catch (IOException noPython) {
      return false;
    }
  }

  @Override
  public void close() {
    if (python != null) {
      python.destroy();
      python.onExit().join();
    }
  }
}
