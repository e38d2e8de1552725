package dev.cuboid.samples.applications;

import dev.cuboid.Device;
import dev.cuboid.GpuGraph;
import dev.cuboid.Kernel;
import dev.cuboid.Volume3D;

/** Lets heat spread through an insulated cube, by replaying a graph over two volumes. */
public final class HeatDiffusion {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      __global__ void step(cuboid::View3D<const float> in, cuboid::View3D<float> out, float rate) {
        int3 p = cuboid::index3D();
        if (!out.contains(p)) return;
        float here = in(p);
        // Nothing flows through the walls.
        auto from = [&](int x, int y, int z) { return in.contains(x, y, z) ? in(x, y, z) - here : 0; };
        out(p) = here + rate * (from(p.x - 1, p.y, p.z) + from(p.x + 1, p.y, p.z) +
                                from(p.x, p.y - 1, p.z) + from(p.x, p.y + 1, p.z) +
                                from(p.x, p.y, p.z - 1) + from(p.x, p.y, p.z + 1));
      }\
      """;

  private static final int SIDE = 16;
  private static final int STEPS = 20;

  /** The share of a difference that flows in one step. Above 1/6 the steps are unstable. */
  private static final float RATE = 0.125f;

  private HeatDiffusion() {}

  public static void main(String[] arguments) {
    Cube cube = new Cube(SIDE);
    float[] temperatures = cube.sample((x, y, z) -> exact(x, y, z, 0));
    try (Device gpu = Device.open()) {
      diffuse(gpu, temperatures);
    }
    float[] expected = cube.sample((x, y, z) -> exact(x, y, z, STEPS));
    Cube.check("The temperature", expected, temperatures, 1e-4);
  }

  private static void diffuse(Device gpu, float[] temperatures) {
    Kernel step = gpu.compile(SOURCE).kernel("step");
    // A graph keeps the arguments that it was captured with, so swapping two variables would do
    // nothing. It holds two steps instead: there and back.
    try (Volume3D even = Volume3D.of(gpu, temperatures, SIDE, SIDE, SIDE);
        Volume3D odd = Volume3D.like(even);
        GpuGraph twoSteps =
            gpu.capture(
                stream -> {
                  step.on(stream).launch(odd.extent(), even, odd, RATE);
                  step.on(stream).launch(even.extent(), odd, even, RATE);
                })) {
      for (int done = 0; done < STEPS; done += 2) {
        twoSteps.launch();
      }
      even.download(temperatures);
    }
  }

  /** A product of cosines keeps its shape, and fades by the same factor in every step. */
  private static double exact(int x, int y, int z, int steps) {
    double factor = 1 - RATE * (loss(1) + loss(2) + loss(3));
    return 20 + 10 * wave(1, x) * wave(2, y) * wave(3, z) * Math.pow(factor, steps);
  }

  private static double wave(int halfPeriods, int position) {
    return Math.cos(Math.PI * halfPeriods * (position + 0.5) / SIDE);
  }

  private static double loss(int halfPeriods) {
    return 2 - 2 * Math.cos(Math.PI * halfPeriods / SIDE);
  }
}
