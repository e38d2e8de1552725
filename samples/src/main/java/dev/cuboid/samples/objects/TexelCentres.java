package dev.cuboid.samples.objects;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.Extent;
import dev.cuboid.Sampling;
import dev.cuboid.Sampling.AddressMode;
import dev.cuboid.Texture;

/**
 * CUDA's {@code tex2D} has the centre of element i at i + 0.5, and the textures of cuboid.cuh have
 * it at i. Those count elements even where wrapping needs normalized coordinates.
 */
public final class TexelCentres {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      __global__ void sample(cudaTextureObject_t plain, cuboid::Texture2D<float> wrapped, float* out) {
        out[0] = tex2D<float>(plain, 1, 0.5f);
        out[1] = wrapped(1, 0);
        out[2] = wrapped(3, 0);
      }\
      """;

  private TexelCentres() {}

  public static void main(String[] arguments) {
    Sampling wrap = Sampling.linear().withAddressMode(AddressMode.WRAP);
    try (Device gpu = Device.open();
        Array2D row = Array2D.of(gpu, new float[] {4, 5, 6}, 3, 1);
        Texture plain = row.texture(Sampling.linear());
        Texture wrapped = row.texture(wrap.withNormalizedCoordinates());
        DeviceBuffer out = DeviceBuffer.zeros(gpu, 3)) {
      gpu.compile(SOURCE).kernel("sample").launch(new Extent(1, 1), plain, wrapped, out);
      Check.equal("tex2D at 1", 4.5, out.get(0));
      Check.equal("element 1", 5, out.get(1));
      Check.equal("element 3, wrapped,", 4, out.get(2));

      // The hardware would clamp, and not say so.
      Check.refused(() -> row.texture(wrap));
    }
  }
}
