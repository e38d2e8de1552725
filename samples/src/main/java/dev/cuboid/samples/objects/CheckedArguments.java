package dev.cuboid.samples.objects;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.Kernel;

/** A launch takes plain values and records, and says which one does not fit the kernel. */
public final class CheckedArguments {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      struct Window { float low, high; };
      __global__ void clip(cuboid::View2D<float> image, Window window, float gain) {
        int2 p = cuboid::index2D();
        if (image.contains(p)) image(p) = gain * min(max(image(p), window.low), window.high);
      }\
      """;

  record Window(float low, float high) {}

  private CheckedArguments() {}

  public static void main(String[] arguments) {
    try (Device gpu = Device.open();
        Array2D image = Array2D.of(gpu, new float[] {1, 2, 3, 4, 5, 6}, 3, 2)) {
      Kernel clip = gpu.compile(SOURCE).kernel("clip");
      Window window = new Window(2, 5);

      Check.refused(() -> clip.launch(image.extent(), image, window));
      Check.refused(() -> clip.launch(image.extent(), image, window, 10.0));

      clip.launch(image.extent(), image, window, 10f);
      Check.equal("the last pixel", 50, image.get(2, 1));
    }
  }
}
