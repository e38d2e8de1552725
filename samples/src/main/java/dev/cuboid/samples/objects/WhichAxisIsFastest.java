package dev.cuboid.samples.objects;

import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.Extent;
import dev.cuboid.Sampling;
import dev.cuboid.Storage;
import dev.cuboid.Surface;
import dev.cuboid.Texture;
import dev.cuboid.Volume3D;
import java.util.Arrays;

/** It is x, for a flat array, {@code get}, a texture and a surface alike. */
public final class WhichAxisIsFastest {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      __global__ void look(cuboid::Texture3D<float> texture, cuboid::Surface3D<float> surface, float* out) {
        out[0] = texture(7, 5, 3);
        out[1] = surface.read(7, 5, 3);
      }\
      """;

  private WhichAxisIsFastest() {}

  public static void main(String[] arguments) {
    float[] voxels = new float[10 * 20 * 30];
    Arrays.fill(voxels, 2);
    voxels[7 + 10 * (5 + 20 * 3)] = 1;

    try (Device gpu = Device.open();
        Volume3D volume =
            Volume3D.builder(gpu, 10, 20, 30).withStorage(Storage.CUDA_ARRAY).build();
        Texture texture = volume.texture(Sampling.nearest());
        Surface surface = volume.surface();
        DeviceBuffer out = DeviceBuffer.zeros(gpu, 2)) {
      volume.upload(voxels);
      gpu.compile(SOURCE).kernel("look").launch(new Extent(1, 1), texture, surface, out);
      Check.equal("get(7, 5, 3)", 1, volume.get(7, 5, 3));
      Check.equal("the texture there", 1, out.get(0));
      Check.equal("the surface there", 1, out.get(1));
    }
  }
}
