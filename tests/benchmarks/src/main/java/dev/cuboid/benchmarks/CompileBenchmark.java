package dev.cuboid.benchmarks;

import dev.cuboid.CompileException;
import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.LaunchConfig;
import dev.cuboid.Program;
import dev.cuboid.Volume3D;

/** The time from source to a result: with the program in the cache, and with a new source. */
final class CompileBenchmark {
  private static final LaunchConfig ONE_WARP = LaunchConfig.of(new Extent(1, 1), new Extent(32, 1));

  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      __global__ void set(cuboid::View3D<float> volume, float value) {
        int3 p = cuboid::index3D();
        if (volume.contains(p)) volume(p) = value;
      }
      """;

  /** Reaches some 700 of NVIDIA's headers, which the cache must check. */
  private static final String WITH_CUB =
      """
      #include <cub/block/block_reduce.cuh>
      #include <cuboid.cuh>
      __global__ void set(cuboid::View3D<float> volume, float value) {
        using Reduce = cub::BlockReduce<float, 32>;
        __shared__ Reduce::TempStorage storage;
        float sum = Reduce(storage).Sum(threadIdx.x == 7 ? value : 0.f);
        if (threadIdx.x == 0) volume(0, 0, 0) = sum;
      }
      """;

  /** cuRAND's tables make this the largest program to read and load. */
  private static final String WITH_CURAND =
      """
      #include <cuboid.cuh>
      #include <curand_kernel.h>
      __global__ void set(cuboid::View3D<float> volume, float value) {
        curandState state;
        curand_init(1, unsigned(value), 0, &state);
        int3 p = cuboid::index3D();
        if (volume.contains(p) && curand_uniform(&state) > 0) volume(p) = value;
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
      timeLibrary("CUB", WITH_CUB, volume, report);
      timeLibrary("cuRAND", WITH_CURAND, volume, report);
    }
  }

  /** Compiling such a source takes seconds, so that is timed only once. */
  private static void timeLibrary(String library, String text, Volume3D volume, Report report) {
    long start = System.nanoTime();
    String source = text + "// " + start;
    try {
      compileAndRun(volume, source);
    } catch (CompileException unavailable) {
      report.note(library + " does not compile with this NVRTC and its headers.");
      return;
    }
    double uncached = (System.nanoTime() - start) / 1e9;
    double cached = Timing.medians(() -> compileAndRun(volume, source))[0];
    report.add(
        Row.of("the same, for a source that uses " + library, cached)
            .withPeer("not cached", uncached));
  }

  private static void compileAndRun(Volume3D volume, String source) {
    float value = (float) volume.get(0, 0, 0) + 1;
    try (Program program = volume.device().compile(source)) {
      program.kernel("set").launch(ONE_WARP, volume, value);
    }
    if (volume.get(0, 0, 0) != value) {
      throw new IllegalStateException("the kernel did not set " + value);
    }
  }
}
