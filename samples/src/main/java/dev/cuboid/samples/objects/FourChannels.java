package dev.cuboid.samples.objects;

import dev.cuboid.Array2D;
import dev.cuboid.Device;

/** A kernel writes four channels to pitched memory, and they come back side by side. */
public final class FourChannels {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      __global__ void paint(cuboid::View2D<float4> image) {
        int2 p = cuboid::index2D();
        if (image.contains(p)) image(p) = make_float4(p.x, p.y, p.x, p.y);
      }\
      """;

  private FourChannels() {}

  public static void main(String[] arguments) {
    try (Device gpu = Device.open();
        Array2D image = Array2D.builder(gpu, 100, 100).withChannels(4).build()) {
      gpu.compile(SOURCE).kernel("paint").launch(image.extent(), image);
      float[] flat = image.toFloatArray();
      int pixel = 4 * (37 + 100 * 58);
      Check.equal("channel 0 of (37, 58)", 37, flat[pixel]);
      Check.equal("channel 3 of (37, 58)", 58, flat[pixel + 3]);
    }
  }
}
