package dev.cuboid.samples.objects;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.Extent;
import dev.cuboid.Program;
import dev.cuboid.Sampling;

/** Runs a kernel from before CUDA 12, whose compiler no longer has {@code texture<>}. */
public final class LegacyTexture {
  private static final String SOURCE =
      """
      texture<float, 2, cudaReadModeElementType> tex;
      extern "C" __global__ void middle(float* out) { *out = tex2D(tex, 1.0f, 1.0f); }\
      """;

  private LegacyTexture() {}

  public static void main(String[] arguments) {
    try (Device gpu = Device.open();
        Array2D image = Array2D.of(gpu, new float[] {0, 1, 2, 3}, 2, 2);
        DeviceBuffer out = DeviceBuffer.zeros(gpu, 1)) {
      Program program = gpu.compile(SOURCE);
      program.bindTexture("tex", image, Sampling.linear());
      program.kernel("middle").launch(new Extent(1, 1), out);
      Check.equal("the middle of 0, 1, 2 and 3", 1.5, out.get(0));
    }
  }
}
