package dev.cuboid.benchmarks;

import dev.cuboid.internal.natives.NativeLibrary;
import dev.cuboid.internal.natives.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.IntSupplier;

/**
 * The launch benchmark in C, compiled on the spot. It runs on the caller's thread and in its
 * context, because cores and contexts differ by more than the bindings do.
 */
final class CLaunches {
  private CLaunches() {}

  /** The result launches a batch, and returns how many launches the device has counted so far. */
  static IntSupplier prepare(int batch) throws IOException, InterruptedException {
    Path library = Files.createTempFile("cuboid-launch", ".so");
    try {
      compile(library);
      System.load(library.toString());
    } finally {
      Files.deleteIfExists(library);
    }
    try (Scratch scratch = Scratch.open()) {
      setUp(scratch.string(NativeLibrary.driver().library()), scratch.string(LaunchBenchmark.PTX));
    }
    return () -> launchBatch(batch);
  }

  private static void compile(Path library) throws IOException, InterruptedException {
    String[] command = {
      "cc", "-O2", "-shared", "-fPIC", "-o", library.toString(), "-x", "c", "-", "-ldl"
    };
    Process compiler =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (InputStream source = CLaunches.class.getResourceAsStream("launch.c");
        var input = compiler.getOutputStream()) {
      Objects.requireNonNull(source).transferTo(input);
    }
    if (compiler.waitFor() != 0) {
      throw new IOException("cc could not compile launch.c");
    }
  }

  private static native void setUp(long driverPath, long ptx);

  private static native int launchBatch(int batch);
}
