package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DriverException;
import dev.cuboid.Extent;
import dev.cuboid.GpuGraph;
import dev.cuboid.GpuStream;
import dev.cuboid.Kernel;
import dev.cuboid.KernelSource;
import dev.cuboid.LaunchConfig;
import dev.cuboid.Program;
import dev.cuboid.Storage;
import dev.cuboid.Surface;
import dev.cuboid.Volume3D;
import dev.cuboid.internal.nvrtc.NvrtcLibrary;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.ChildJvm;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

@CuboidTest
@Tag("nvrtc")
class BoundsChecksTest {
  private static final KernelSource SOURCE =
      KernelSource.of(
              """
              #include <cuboid.cuh>
              using namespace cuboid;
              __device__ void bump(View3D<float> v, int3 p) { v(p) += 1; }
              __global__ void twice(View3D<float> v) { int3 p = index3D(); v(p.x, p.y, p.z) *= 2; }
              __global__ void nested(View3D<float> v, int3 p) { bump(v, p); }
              __global__ void flat(View2D<float> v, int2 p) { v(p) = 1; }
              __global__ void row(View3D<float> v, int y, int z) { *v.row(y, z) = 1; }
              __global__ void paint(Surface2D<float> s, int2 p) { s.write(p, s.read(0, 0)); }
              """)
          .withName("mine.cu")
          .withBoundsChecks();

  private static final Extent SIZE = new Extent(5, 4, 3);
  private static final LaunchConfig EXACT = LaunchConfig.of(ONE, SIZE);

  /** Older compilers cannot tell the line. */
  private static String at(int line) {
    NvrtcLibrary nvrtc = NvrtcLibrary.load();
    return nvrtc.major() > 12 || nvrtc.minor() >= 9 ? ", at mine.cu:" + line : "";
  }

  private static void assertOutside(Executable launch, String... phrases) {
    assertRefused(IndexOutOfBoundsException.class, launch, phrases);
  }

  @Test
  void aFailureNamesTheKernelThePositionTheSizeAndTheLine(Device gpu) {
    Program program = gpu.compile(SOURCE);
    assertEquals("", program.log());
    try (Volume3D whole = Volume3D.of(gpu, ramp(120), 5, 4, 6)) {
      Volume3D part = whole.region(0, 0, 0, 5, 4, 3);
      Kernel nested = program.kernel("nested");
      assertOutside(
          () -> nested.launch(ONE, part, new int[] {1, 2, 3}),
          "kernel nested: position (1, 2, 3) is outside the size 5 x 4 x 3"
              + at(3)
              + ", in block (0, 0, 0), thread (0, 0, 0)");
      assertOutside(() -> nested.launch(ONE, part, new int[] {-1, 0, 0}), "(-1, 0, 0)");
      assertOutside(
          () -> nested.launch(ONE, part, new int[] {0, 1 << 30, 0}), "(0, 1073741824, 0)");
      assertOutside(
          () -> program.kernel("flat").launch(ONE, part.slice(1), new int[] {5, 0}),
          "kernel flat: position (5, 0) is outside the size 5 x 4" + at(6));
      assertOutside(() -> program.kernel("row").launch(ONE, part, 4, 0), "(0, 4, 0)", at(7));
      assertOutside(
          () -> program.kernel("twice").launch(LaunchConfig.of(new Extent(1, 1, 2), SIZE), part),
          "kernel twice",
          at(4) + ", in block (0, 0, 1)");

      float[] beyond = new float[60];
      System.arraycopy(ramp(120), 60, beyond, 0, 60);
      assertArrayEquals(beyond, whole.region(0, 0, 3, 5, 4, 3).toFloatArray());
    }
  }

  @Test
  void surfacesAreCheckedToo(Device gpu) {
    Kernel paint = gpu.compile(SOURCE).kernel("paint");
    try (Array2D array = Array2D.builder(gpu, 2, 2).withStorage(Storage.CUDA_ARRAY).build();
        Surface surface = array.surface()) {
      paint.launch(ONE, surface, new int[] {1, 1});
      assertOutside(() -> paint.launch(ONE, surface, new int[] {2, 1}), "(2, 1)", "2 x 2", at(8));
    }
  }

  @Test
  void launchesWithinBoundsWorkAfterAFailureOnStreamsAndInGraphs(Device gpu) {
    Kernel twice = gpu.compile(SOURCE).kernel("twice");
    try (Volume3D volume = Volume3D.zeros(gpu, 5, 4, 3);
        GpuStream stream = gpu.newStream();
        GpuGraph graph = gpu.capture(captured -> twice.on(captured).launch(EXACT, volume))) {
      assertOutside(() -> twice.on(stream).launch(SIZE, volume), "kernel twice");
      var unused = volume.on(stream).uploadAsync(ramp(60));
      twice.on(stream).launch(EXACT, volume);
      graph.launch();
      assertArrayEquals(ramp(60, 4), volume.toFloatArray());
    }
  }

  @Test
  void eachThreadHearsOfItsOwnLaunchOnly(Device gpu) {
    Kernel flat = gpu.compile(SOURCE).kernel("flat");
    IntStream.range(0, 40)
        .parallel()
        .forEach(
            x -> {
              try (GpuStream stream = gpu.newStream();
                  Array2D image = Array2D.zeros(gpu, 2, 1)) {
                flat.on(stream).launch(ONE, image, new int[] {1, 0});
                assertOutside(
                    () -> flat.on(stream).launch(ONE, image, new int[] {x, 1}), "(" + x + ", 1)");
              }
            });
  }

  @Test
  void inAGraphAFailedCheckPrintsAndFaults() throws Exception {
    String output = ChildJvm.run(BoundsChecksTest.class, List.of()).assertSucceeded();
    assertTrue(output.contains("position (7, 0, 0) is outside the size 2 x 1 x 1" + at(6)), output);
  }

  public static void main(String[] arguments) {
    try (Device gpu = Device.open();
        Array2D image = Array2D.zeros(gpu, 2, 1)) {
      Kernel flat = gpu.compile(SOURCE).kernel("flat");
      flat.launch(ONE, image, new int[] {1, 0});
      try (GpuGraph graph = gpu.capture(it -> flat.on(it).launch(ONE, image, new int[] {7, 0}))) {
        graph.launch();
        assertRefused(DriverException.class, gpu::synchronize, "CUDA_ERROR_ASSERT");
      }
    }
  }
}
