package dev.cuboid.samples.objects;

import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Sampling;
import dev.cuboid.Storage;
import dev.cuboid.Texture;
import dev.cuboid.Volume3D;

/**
 * Reads a 16-bit scan from a CUDA array through a texture, and writes floats to a pitched volume.
 */
public final class TextureInViewOut {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      __global__ void rescale(cuboid::Texture3D<short> in, cuboid::View3D<float> out, float slope) {
        int3 p = cuboid::index3D();
        if (out.contains(p)) out(p) = slope * in(p);
      }\
      """;

  private TextureInViewOut() {}

  public static void main(String[] arguments) {
    short[] voxels = new short[11 * 13 * 17];
    voxels[4 + 11 * (5 + 13 * 6)] = -1001;

    try (Device gpu = Device.open();
        Volume3D scan =
            Volume3D.builder(gpu, 11, 13, 17)
                .withElementType(ElementType.INT16)
                .withStorage(Storage.CUDA_ARRAY)
                .build();
        Texture texture = scan.texture(Sampling.nearest());
        Volume3D out = Volume3D.zeros(gpu, 11, 13, 17)) {
      scan.upload(voxels);
      gpu.compile(SOURCE).kernel("rescale").launch(out.extent(), texture, out, 0.5f);
      Check.equal("voxel (4, 5, 6)", -500.5, out.get(4, 5, 6));
    }
  }
}
