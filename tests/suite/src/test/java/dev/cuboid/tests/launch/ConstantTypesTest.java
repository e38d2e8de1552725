package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.Program;
import dev.cuboid.junit.CuboidTest;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@CuboidTest
@Tag("nvrtc")
class ConstantTypesTest {
  private static final String SOURCE =
      """
      struct Line { float slope; int offset; };
      __constant__ float s, w[3] = {1, 2, 3};
      __constant__ Line lines[2];
      __constant__ float4 colour;
      __device__ volatile unsigned short table[2][2];
      __device__ const float* pointer;
      __global__ void get(float* out) {
        out[0] = s; out[1] = w[1]; out[2] = w[2]; out[3] = lines[1].offset;
        out[4] = colour.w; out[5] = table[1][0]; out[6] = *pointer;
      }
      """;

  private record Line(float slope, int offset) {}

  private record Swapped(int offset, float slope) {}

  @Test
  void valuesOfTheRightKindsArrive(Device gpu) {
    Program program = gpu.compile(SOURCE);
    try (DeviceBuffer out = DeviceBuffer.zeros(gpu, 7);
        DeviceBuffer nine = DeviceBuffer.of(gpu, new float[] {9})) {
      program.setConstant("s", 4f);
      program.setConstant("w", new float[] {0, 5});
      program.setConstant("lines", new Line[] {new Line(0, 0), new Line(0, 6)});
      program.setConstant("colour", new float[] {0, 0, 0, 7});
      program.setConstant("table", new short[][] {{0, 0}, {8, 0}});
      program.setConstant("pointer", nine.address());
      program.kernel("get").launch(ONE, out);
      assertArrayEquals(new float[] {4, 5, 3, 6, 7, 8, 9}, out.toFloatArray());
      assertRefused(() -> program.setConstant("pointer", new DeviceBuffer[] {out}), "a pointer");
    }
  }

  /** The second round takes the types from the cache. */
  @RepeatedTest(2)
  void valuesOfOtherKindsAreRefused(Device gpu) {
    Program program = gpu.compile(SOURCE);
    assertRefused(() -> program.setConstant("s", 1), "variable s", "a float", "an int (1)");
    assertRefused(() -> program.setConstant("w", new int[3]), "a float", "int[]");
    assertRefused(() -> program.setConstant("w", new double[1]), "a float", "double[]");
    assertRefused(() -> program.setConstant("w", 1f), "12 bytes");
    assertRefused(() -> program.setConstant("table", new int[2]), "a short", "int[]");
    assertRefused(() -> program.setConstant("colour", new float[3]), "16 bytes", "12 bytes");
    assertRefused(() -> program.setConstant("lines", new float[4]), "has an int");
    assertRefused(
        () -> program.setConstant("lines", new Swapped[] {new Swapped(1, 2)}), "Swapped.offset");
  }

  /** A managed variable keeps the probe from naming any variable of its source. */
  @ParameterizedTest
  @ValueSource(strings = {"", "__device__ __managed__ int managed;"})
  void anIntTakesALongThatFits(String other, Device gpu) {
    Program program = gpu.compile(other + "__device__ int count; __constant__ unsigned mask;");
    program.setConstant("count", -5L);
    program.setConstant("mask", 0xffff_fffeL);
    assertRefused(
        () -> program.setConstant("count", 1L << 31), "2147483648", "does not fit an int");
    assertRefused(() -> program.setConstant("mask", -1L), "(-1)", "unsigned int");
    assertEquals(-5, program.getVariable("count", int.class));
    assertEquals(0xffff_fffe, program.getVariable("mask", int.class));
  }

  @Test
  void aVariableThatCannotBeNamedIsCheckedBySizeAndSparesTheKernels(Device gpu) {
    Program program =
        gpu.compile(
            """
            namespace inner { extern "C" { __constant__ float hidden; } }
            __global__ void get(float* out) { *out = inner::hidden; }
            """);
    assertRefused(() -> program.setConstant("hidden", 1.0), "4 bytes", "8");
    try (DeviceBuffer ints = DeviceBuffer.of(gpu, new int[1])) {
      assertRefused(() -> program.kernel("get").launch(ONE, ints), "a float*");
    }
  }
}
