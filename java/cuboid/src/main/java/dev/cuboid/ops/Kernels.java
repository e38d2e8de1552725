package dev.cuboid.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cuboid.Device;
import dev.cuboid.Kernel;
import dev.cuboid.KernelSource;
import dev.cuboid.Program;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The operations' kernels on one device. Each is loaded on first use, and goes with the device. */
final class Kernels {
  private final Device device;
  private final Map<String, Program> modules = new ConcurrentHashMap<>();
  private final Map<String, Kernel> formulas = new ConcurrentHashMap<>();

  private Kernels(Device device) {
    this.device = device;
  }

  static Kernels of(Device device) {
    return device.attachment(Kernels.class, Kernels::new);
  }

  /** A kernel of one of the modules that gradle/operations.gradle lists. */
  Kernel shipped(String module, String name) {
    return modules.computeIfAbsent(module, key -> device.load(resource(key + ".ptx"))).kernel(name);
  }

  /** The kernel of evaluate.cuh, after the definitions that it needs. */
  Kernel formula(String definitions) {
    return formulas.computeIfAbsent(definitions, this::compile);
  }

  private Kernel compile(String definitions) {
    KernelSource source =
        KernelSource.of(definitions + text("evaluate.cuh"))
            .withHeader("elements.cuh", text("elements.cuh"))
            .withHeader("runs.cuh", text("runs.cuh"))
            .withOptions("--std=c++17", "--device-as-default-execution-space", "--fmad=false");
    return device.compile(source).kernel("evaluate");
  }

  private static String text(String name) {
    return new String(resource(name), UTF_8);
  }

  private static byte[] resource(String name) {
    try (InputStream stream = Kernels.class.getResourceAsStream(name)) {
      if (stream == null) {
        throw new IllegalStateException("Cuboid's jar lacks dev/cuboid/ops/" + name);
      }
      return stream.readAllBytes();
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot read " + name + " from Cuboid's jar", failure);
    }
  }
}
