package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.DriverException;
import dev.cuboid.GpuGraph;
import dev.cuboid.Kernel;
import dev.cuboid.Program;
import dev.cuboid.Sampling;
import dev.cuboid.Storage;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.jcuda.driver.CUresult;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.EmulatorOnly;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@CuboidTest
@Tag("nvrtc")
class ReferencesTest {
  private static final String SOURCE =
      """
      texture<float, 2, cudaReadModeElementType> tex;
      surface<void, 2> surf;
      extern "C" __global__ void fetch(float* out, float x, float y) { *out = tex2D(tex, x, y); }
      extern "C" __global__ void store(float value) { surf2Dwrite(value, surf, 4, 1); }
      extern "C" __global__ void plain(float* out) { *out += 5; }
      namespace inner { texture<float, 2, cudaReadModeElementType> tex; }
      __device__ __noinline__ float corner() { return tex2D(inner::tex, 1.f, 1.f); }
      __device__ __noinline__ float further() { return corner() + 1; }
      __device__ float zero() { return 0; }
      __device__ float (*choices[])() = {zero, corner};
      extern "C" __global__ void calling(float* out) { *out = further(); }
      extern "C" __global__ void choosing(float* out, int i) { *out = choices[i](); }
      """;

  @Test
  void aTextureReferenceIsBoundByName(Device gpu) {
    Program program = gpu.compile(SOURCE);
    try (Array2D pitched = Array2D.of(gpu, ramp(4), 2, 2);
        Array2D array = pitched.copy(Storage.CUDA_ARRAY);
        DeviceBuffer out = DeviceBuffer.zeros(gpu, 2)) {
      program.bindTexture("tex", pitched, Sampling.linear());
      program.kernel("fetch").launch(ONE, out, 1f, 1f);
      program.bindTexture("tex", array, Sampling.nearest().withBorder(7));
      program.kernel("fetch").launch(ONE, out.region(1, 1), -3f, 0f);
      assertArrayEquals(new float[] {1.5f, 7}, out.toFloatArray());
      assertRefused(() -> program.bindTexture("tax", array, Sampling.nearest()), "tax");
    }
  }

  @Test
  void aSurfaceReferenceIsBoundByName(Device gpu) {
    Program program = gpu.compile(SOURCE);
    try (Array2D pitched = Array2D.of(gpu, ramp(4), 2, 2);
        Array2D array = pitched.copy(Storage.CUDA_ARRAY)) {
      assertRefused(() -> program.bindSurface("surf", pitched), "copy(Storage.CUDA_ARRAY)");
      program.bindSurface("surf", array);
      program.kernel("store").launch(ONE, 9f);
      assertArrayEquals(new float[] {0, 1, 2, 9}, array.toFloatArray());
    }
  }

  @Test
  void onlyTheKernelsThatUseAReferenceAreKeptOutOfACapture(Device gpu) {
    Program program = gpu.compile(SOURCE);
    try (Array2D image = Array2D.of(gpu, ramp(4), 2, 2);
        DeviceBuffer out = DeviceBuffer.zeros(gpu, 1)) {
      program.bindTexture("tex", image, Sampling.nearest());
      program.bindTexture("inner::tex", image, Sampling.nearest());
      program.kernel("calling").launch(ONE, out);
      try (GpuGraph graph =
          gpu.capture(
              stream -> {
                assertNotCaptured(program.kernel("fetch").on(stream), out, 0f, 0f);
                assertNotCaptured(program.kernel("calling").on(stream), out);
                assertNotCaptured(program.kernel("choosing").on(stream), out, 1);
                assertNotCaptured(program.kernel("store").on(stream), 9f);
                program.kernel("plain").on(stream).launch(ONE, out);
              })) {
        graph.launch();
      }
      assertEquals(3 + 1 + 5, out.get(0));
    }
  }

  private static void assertNotCaptured(Kernel kernel, Object... arguments) {
    assertRefused(
        IllegalStateException.class,
        () -> kernel.launch(ONE, arguments),
        kernel + " cannot be captured",
        "texture reference");
  }

  @Test
  void boundMemoryStaysUntilTheProgramGoes(Device gpu) {
    long before = gpu.allocatedMemory();
    try (Program program = gpu.compile(SOURCE);
        DeviceBuffer out = DeviceBuffer.zeros(gpu, 1)) {
      try (Array2D image = Array2D.of(gpu, ramp(4), 2, 2)) {
        program.bindTexture("tex", image, Sampling.nearest());
      }
      program.kernel("fetch").launch(ONE, out, 1f, 1f);
      assertEquals(3, out.get(0));
    }
    assertEquals(before, gpu.allocatedMemory());
  }

  @Test
  @EmulatorOnly
  void aBindingThatFailsHalfWayLeavesNoDanglingReference(Device gpu) {
    Program program = gpu.compile(SOURCE);
    try (Array2D first = Array2D.of(gpu, ramp(4), 2, 2);
        DeviceBuffer out = DeviceBuffer.zeros(gpu, 1)) {
      boolean bound = false;
      for (int call = 1; !bound; call++) {
        program.bindTexture("tex", first, Sampling.nearest());
        try (Array2D second = first.copy(Storage.CUDA_ARRAY)) {
          Emulator.failCall(call);
          program.bindTexture("tex", second, Sampling.nearest());
          bound = Emulator.cancelFailure();
        } catch (DriverException injected) {
          assertEquals(CUresult.CUDA_ERROR_UNKNOWN, injected.code());
        }
        out.fill(-1);
        program.kernel("fetch").launch(ONE, out, 1f, 1f);
        assertEquals(3, out.get(0), "after a failure of call " + call);
      }
    }
  }
}
