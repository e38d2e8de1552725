package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.GpuStream;
import dev.cuboid.Kernel;
import dev.cuboid.LaunchConfig;
import dev.cuboid.Program;
import dev.cuboid.junit.CuboidTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@CuboidTest
@Tag("nvrtc")
class ArgumentStreamsTest {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      struct Wrapped { cuboid::View2D<float> image; };
      __global__ void view(cuboid::View2D<float> image) { atomicAdd(&image(0, 0), 1); }
      __global__ void pointer(float* value) {}
      __global__ void wrapped(Wrapped it) {}
      """;

  private record Wrapped(Array2D image) {}

  @Test
  void aGridMayNameTheKernelsStreamOrNoneButNotAnother(Device gpu) {
    Program program = gpu.compile(SOURCE);
    try (Array2D image = Array2D.zeros(gpu, 1, 1);
        GpuStream stream = gpu.newStream();
        GpuStream other = gpu.newStream()) {
      Array2D foreign = image.on(other);
      Kernel view = program.kernel("view").on(stream);
      Kernel pointer = program.kernel("pointer").on(stream);
      Kernel wrapped = program.kernel("wrapped").on(stream);
      assertRefused(() -> view.launch(ONE, foreign), "argument 1", "different streams", "waitFor");
      assertRefused(() -> pointer.launch(ONE, foreign), "different streams");
      assertRefused(() -> wrapped.launch(ONE, new Wrapped(foreign)), "different streams");
      assertEquals(0, image.get(0, 0));

      LaunchConfig once = LaunchConfig.of(ONE, ONE);
      view.launch(once, image);
      view.launch(once, image.on(stream));
      program.kernel("view").launch(once, foreign);
      assertEquals(3, image.get(0, 0));
    }
  }
}
