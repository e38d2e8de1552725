package dev.cuboid.tests.queue;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.Extent;
import dev.cuboid.GpuStream;
import dev.cuboid.Kernel;
import dev.cuboid.LaunchConfig;
import dev.cuboid.Program;
import dev.cuboid.Sampling;
import dev.cuboid.Scope;
import dev.cuboid.Texture;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.Gate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A texture whose grid names one stream may serve a kernel on another, and sees its work in order.
 */
@CuboidTest
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TextureStreamsTest {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      texture<float, 2> bound;
      extern "C" __global__ void fetch(cuboid::Texture2D<float> in, float* out) { *out = in(0, 0); }
      extern "C" __global__ void fetchBound(float* out) { *out = tex2D(bound, 0.5f, 0.5f); }
      """;
  private static final LaunchConfig ONCE = LaunchConfig.of(new Extent(1, 1), new Extent(1, 1));

  enum Way {
    ARGUMENT,
    REFERENCE,
    GRAPH
  }

  @ParameterizedTest
  @EnumSource
  void theKernelRunsBetweenTheWorkBeforeAndAfterIt(Way way, Device gpu) {
    Program program = gpu.compile(SOURCE);
    try (Scope scope = gpu.newScope()) {
      GpuStream first = scope.own(gpu.newStream());
      GpuStream second = scope.own(gpu.newStream());
      Array2D image = scope.own(Array2D.zeros(gpu, 4, 4)).on(first);
      DeviceBuffer out = scope.own(DeviceBuffer.zeros(gpu, 1));
      Texture texture = scope.own(image.texture(Sampling.nearest()));
      Kernel fetch = program.kernel("fetch");
      Runnable launch =
          switch (way) {
            case ARGUMENT -> () -> fetch.on(second).launch(ONCE, texture, out);
            case REFERENCE -> {
              program.bindTexture("bound", image, Sampling.nearest());
              yield () -> program.kernel("fetchBound").on(second).launch(ONCE, out);
            }
            case GRAPH ->
                scope.own(gpu.capture(on -> fetch.on(on).launch(ONCE, texture, out))).on(second)
                    ::launch;
          };
      launch.run();
      for (GpuStream stalled : List.of(first, second)) {
        out.fill(-1);
        try (Gate gate = Gate.on(gpu, stalled)) {
          image.fill(7);
          launch.run();
          image.fill(8);
        }
        (stalled.equals(first) ? second : first).synchronize();
        assertEquals(7, out.get(0));
      }
    }
  }

  @Test
  void theStreamMayBeClosedWithItsUploadPending(Device gpu) {
    Kernel fetch = gpu.compile(SOURCE).kernel("fetch");
    try (Array2D image = Array2D.zeros(gpu, 1, 1);
        DeviceBuffer out = DeviceBuffer.zeros(gpu, 1);
        GpuStream first = gpu.newStream();
        GpuStream second = gpu.newStream();
        Texture texture = image.on(first).texture(Sampling.nearest())) {
      var unused = image.on(first).uploadAsync(new float[] {7});
      first.close();
      fetch.on(second).launch(ONCE, texture, out);
      assertEquals(7, out.on(second).get(0));
    }
  }
}
