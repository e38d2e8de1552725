package dev.cuboid.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The launch benchmark's C program, compiled on the spot and running in a process of its own. */
final class CLaunches implements AutoCloseable {
  private final Process process;
  private final BufferedReader counts;

  private CLaunches(Process process) {
    this.process = process;
    this.counts = process.inputReader(UTF_8);
  }

  static CLaunches start(String driver, int batch) throws IOException, InterruptedException {
    Path program = Files.createTempFile("cuboid-launch", "");
    try {
      compile(program);
      return new CLaunches(command(program.toString(), driver, LaunchBenchmark.PTX, "" + batch));
    } finally {
      Files.deleteIfExists(program);
    }
  }

  private static void compile(Path program) throws IOException, InterruptedException {
    Process compiler = command("cc", "-O2", "-o", program.toString(), "-x", "c", "-", "-ldl");
    try (InputStream source = CLaunches.class.getResourceAsStream("launch.c");
        var input = compiler.getOutputStream()) {
      Objects.requireNonNull(source).transferTo(input);
    }
    if (compiler.waitFor() != 0) {
      throw new IOException("cc could not compile launch.c");
    }
  }

  private static Process command(String... words) throws IOException {
    return new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  /** Returns how many launches the device has counted so far. */
  int launchBatch() {
    try {
      process.getOutputStream().write('\n');
      process.getOutputStream().flush();
      return Integer.parseInt(Objects.requireNonNull(counts.readLine(), "the C program ended"));
    } catch (IOException broken) {
      throw new UncheckedIOException(broken);
    }
  }

  @Override
  public void close() {
    process.destroy();
  }
}
