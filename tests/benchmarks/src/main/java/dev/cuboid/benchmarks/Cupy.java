package dev.cuboid.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.cuboid.Device;
import dev.cuboid.Extent;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * CuPy's times on the same GPU. cupy_peer.py takes them itself, so the child process costs it
 * nothing.
 *
 * @param description the version, or why there are no times
 */
record Cupy(String description, Map<String, Double> medians) {

  /** Runs some of the works that the script names, on a volume of floats. */
  static Cupy measure(Device gpu, Extent extent, String... works)
      throws IOException, InterruptedException {
    if (gpu.isEmulated() || !isInstalled()) {
      return new Cupy("CuPy is left out: it needs a GPU, and a python3 that has it.", Map.of());
    }
    List<String> command = new ArrayList<>(List.of("python3", "-"));
    IntStream.of(extent.width(), extent.height(), extent.depth())
        .forEach(side -> command.add(Integer.toString(side)));
    command.addAll(List.of(works));
    Process python = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    try (InputStream script = requireNonNull(Cupy.class.getResourceAsStream("cupy_peer.py"));
        OutputStream input = python.getOutputStream()) {
      script.transferTo(input);
    }
    List<String> lines = python.inputReader(UTF_8).lines().toList();
    if (python.waitFor() != 0 || lines.size() != 1 + works.length) {
      throw new IllegalStateException("cupy_peer.py failed, after printing " + lines);
    }
    return new Cupy(
        "The peer is CuPy " + lines.get(0) + ".",
        IntStream.range(0, works.length)
            .boxed()
            .collect(Collectors.toMap(i -> works[i], i -> Double.valueOf(lines.get(1 + i)))));
  }

  /** The median for a work, or NaN if that was not measured. */
  double seconds(String work) {
    return medians.getOrDefault(work, Double.NaN);
  }

  private static boolean isInstalled() throws InterruptedException {
    var probe = new ProcessBuilder("python3", "-c", "import cupy").redirectError(Redirect.DISCARD);
    try {
      return probe.start().waitFor() == 0;
    } catch (IOException noPython) {
      return false;
    }
  }
}
