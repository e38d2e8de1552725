package dev.cuboid.benchmarks;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.Scope;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Affine;
import dev.cuboid.ops.Axis;
import dev.cuboid.ops.Interpolation;
import dev.cuboid.ops.Ops;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the first call of each operation costs in a new JVM: on a new machine, where the driver has
 * yet to compile its kernel, and in every later run.
 */
final class FirstCallBenchmark {
  private FirstCallBenchmark() {}

  static void run(Device gpu, Report report) throws IOException, InterruptedException {
    Path caches = Files.createTempDirectory("cuboid-first-calls");
    try {
      List<String> onNewMachine = inNewJvm(caches);
      List<String> later = inNewJvm(caches);
      for (int i = 0; i < later.size(); i++) {
        String[] fields = later.get(i).split(" ", 2);
        double uncached = Double.parseDouble(onNewMachine.get(i).split(" ", 2)[0]);
        report.add(
            Row.of("first " + fields[1], Double.parseDouble(fields[0]))
                .withPeer("empty caches", uncached));
      }
    } finally {
      try (Stream<Path> files = Files.walk(caches)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static List<String> inNewJvm(Path caches) throws IOException, InterruptedException {
    return ChildJvm.results(
        FirstCallBenchmark.class,
        List.of("-Dcuboid.cache=" + caches.resolve("cuboid")),
        Map.of("CUDA_CACHE_PATH", caches.resolve("driver").toString(), "CUDA_CACHE_DISABLE", "0"),
        List.of());
  }

  /** The run itself, on a volume of ones. */
  public static void main(String[] arguments) {
    try (Device gpu = Device.open();
        Scope scope = gpu.newScope()) {
      int side = gpu.isEmulated() ? 16 : 256;
      Volume3D in = scope.own(Volume3D.zeros(gpu, side, side, side));
      Volume3D out = scope.own(Volume3D.like(in));
      in.fill(1);
      Affine rotation =
          Affine.rotation(Axis.X, 0.5, in.extent()).then(Affine.rotation(Axis.Y, 0.5, in.extent()));

      time("convert", out, 3, () -> Ops.convert(in, out, 3, 0));
      time("Gaussian, sigma 2", out, 1, () -> Ops.gaussian(in, out, 2, Boundary.NEAREST));
      time("Gaussian, sigma 4", out, 1, () -> Ops.gaussian(in, out, 4, Boundary.NEAREST));
      time("Gaussian, sigma 10", out, 1, () -> Ops.gaussian(in, out, 10, Boundary.NEAREST));
      time(
          "oblique rotation",
          out,
          1,
          () -> Ops.resample(in, out, rotation, Interpolation.LINEAR, Boundary.NEAREST));
      time("mean", out, 1, () -> out.fill(Ops.mean(in)));
      time("formula", out, 3, () -> Ops.evaluate(in, out, "a * 2 + 1"));
    }
  }

  private static void time(String name, Volume3D out, double expected, Runnable call) {
    out.fill(Data.POISON);
    out.device().synchronize();
    long start = System.nanoTime();
    call.run();
    out.device().synchronize();
    ChildJvm.print((System.nanoTime() - start) / 1e9 + " " + name);
    HostGrid.check(name, out, 1e-5, (x, y, z) -> expected);
  }
}
