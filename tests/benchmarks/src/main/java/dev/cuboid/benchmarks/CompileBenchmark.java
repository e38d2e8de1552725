package dev.cuboid.benchmarks;

import dev.cuboid.Device;
import dev.cuboid.Program;
import dev.cuboid.Volume3D;

/** The time from source to a result: with the program in the cache, and with a new source. */
final class CompileBenchmark {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      __global__ void set(cuboid::View3D<float> volume, float value) {
        int3 p = cuboid::index3D();
        if (volume.contains(p)) volume(p) = value;
      }
      """;

  private CompileBenchmark() {}

  static void run(Device gpu, Report report) {
    try (Volume3D volume = Volume3D.zeros(gpu, 1, 1, 1)) {
      compileAndRun(volume, SOURCE);
      double[] seconds =
          Timing.medians(
              () -> compileAndRun(volume, SOURCE),
              () -> compileAndRun(volume, SOURCE + "// " + System.nanoTime()));
      report.add(
          Row.of("cached compile, with one launch and the unloading", seconds[0])
              .withPeer("not cached", seconds[1]));
    }
  }

  private static void compileAndRun(Volume3D volume, String source) {
    float value = (float) volume.get(0, 0, 0) + 1;
    try (Program program = volume.device().compile(source)) {
      program.kernel("set").launch(volume.extent(), volume, value);
    }
    if (volume.get(0, 0, 0) != value) {
      throw new IllegalStateException("the kernel did not set " + value);
    }
  }
}
