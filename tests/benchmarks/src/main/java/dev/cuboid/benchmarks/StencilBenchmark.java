package dev.cuboid.benchmarks;

import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.Kernel;
import dev.cuboid.Program;
import dev.cuboid.Volume3D;
import java.util.stream.IntStream;

/** A 7-point stencil beside a Java loop. On the emulator, this measures its interpreter. */
final class StencilBenchmark {
  private static final int SIDE = 128;
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      extern "C" __global__ void stencil(cuboid::View3D<float> in, cuboid::View3D<float> out) {
        int3 p = cuboid::index3D();
        if (!out.contains(p)) return;
        int x = p.x, y = p.y, z = p.z, last = in.width() - 1;
        out(x, y, z) = in(x, y, z) + in(max(x - 1, 0), y, z) + in(min(x + 1, last), y, z)
                                   + in(x, max(y - 1, 0), z) + in(x, min(y + 1, last), z)
                                   + in(x, y, max(z - 1, 0)) + in(x, y, min(z + 1, last));
      }\
      """;

  private StencilBenchmark() {}

  static void run(Device gpu, Report report) {
    var extent = new Extent(SIDE, SIDE, SIDE);
    float[] values = Data.random(extent);
    float[] expected = new float[values.length];
    try (Program program = gpu.compile(SOURCE);
        Volume3D in = Volume3D.of(gpu, values, SIDE, SIDE, SIDE);
        Volume3D out = Volume3D.like(in)) {
      Kernel stencil = program.kernel("stencil");
      double[] times =
          Timing.medians(
              () -> {
                stencil.launch(extent, in, out);
                gpu.synchronize();
              },
              () -> IntStream.range(0, SIDE).parallel().forEach(z -> slice(values, expected, z)));
      Data.checkEqual("the stencil", expected, out.toFloatArray());
      report.add(Row.of("7-point stencil, 128^3", times[0]).withPeer("Java", times[1]));
    }
  }

  private static void slice(float[] in, float[] out, int z) {
    for (int y = 0; y < SIDE; y++) {
      for (int x = 0; x < SIDE; x++) {
        int i = x + SIDE * (y + SIDE * z);
        float sum = addNeighbours(in[i], in, i, x, 1);
        sum = addNeighbours(sum, in, i, y, SIDE);
        out[i] = addNeighbours(sum, in, i, z, SIDE * SIDE);
      }
    }
  }

  private static float addNeighbours(float sum, float[] in, int i, int position, int stride) {
    return sum + in[position > 0 ? i - stride : i] + in[position < SIDE - 1 ? i + stride : i];
  }
}
