package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.Extent;
import dev.cuboid.GpuStream;
import dev.cuboid.KernelSource;
import dev.cuboid.Program;
import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.nvrtc.CudaCompiler;
import dev.cuboid.internal.nvrtc.Source;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.GpuOnly;
import java.util.List;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Finding variables by their names in C++, and reading them back. */
@CuboidTest
@Tag("nvrtc")
class VariablesTest {
  private static final String SCOPED =
      """
      __constant__ float weights[3];
      namespace blur {
        __constant__ float weights[3];
        namespace edge { __device__ unsigned mode; }
        static __device__ float gain;
      }
      namespace { __device__ float unnamed; }
      template <class T> __device__ T perType;
      extern "C" __global__ void get(float* out) {
        out[0] = weights[1]; out[1] = blur::weights[1]; out[2] = blur::edge::mode;
        out[3] = blur::gain++; out[4] = unnamed++; out[5] = perType<float>;
      }
      """;

  private static final String RESULTS =
      """
      struct Peak { int at; float2 range; double sum; };
      struct Taps { short count; float4 values[2]; };
      __device__ int count = 5;
      __device__ bool found = true;
      __device__ unsigned long long total = 1ull << 40;
      __device__ float bins[4] = {1, 2, 3, 4};
      __device__ short grid[2][3] = {{1, 2, 3}, {4, 5, -6}};
      __device__ int3 size = {7, 8, 9}, none;
      __device__ Peak peaks[2] = {{1, {2, 3}, 4}, {5, {6, 7}, 8}};
      __constant__ Taps taps = {2, {{1, 2, 3, 4}, {5, 6, 7, 8}}};
      __global__ void add(const int* amount) { count += *amount; }
      """;

  private record Peak(int at, float low, float high, double sum) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Taps(short count, float[] values) {}

  private static void assertSets(Device gpu, Program program, String template) {
    program.setConstant("::weights", new float[] {0, 1});
    program.setConstant("blur::weights", new float[] {0, 2});
    program.setConstant("blur::edge::mode", 3);
    program.setConstant("blur::gain", 4f);
    program.setConstant("unnamed", 5f);
    program.setConstant(template, 6f);
    try (DeviceBuffer out = DeviceBuffer.zeros(gpu, 6)) {
      program.kernel("get").launch(ONE, out);
      assertArrayEquals(new float[] {1, 2, 3, 4, 5, 6}, out.toFloatArray());
    }
    assertEquals(5f, program.getVariable("blur::gain", float.class));
  }

  private static byte[] image(Architecture architecture) {
    return CudaCompiler.compile(Source.of("a.cu", SCOPED), architecture).image();
  }

  /** The second round takes the names and types from the cache. */
  @RepeatedTest(2)
  void aVariableGoesByItsNameInTheSourceAndIsChecked(Device gpu) {
    Program program = gpu.compile(KernelSource.of(SCOPED).withInstantiation("&perType<float>"));
    assertSets(gpu, program, "perType<float>");
    assertRefused(() -> program.setConstant("blur::weights", new int[3]), "a float", "int[]");
    assertRefused(() -> program.setConstant("blur::gain", 1), "a float", "an int (1)");
    assertRefused(() -> program.setConstant("blur::edge::mode", -1L), "(-1)", "unsigned int");
    assertRefused(() -> program.setConstant("blur::absent", 1), "no variable blur::absent");
    assertRefused(() -> program.setConstant("gain", 1f), "no variable gain");

    program.setConstant("_ZN4blur4edge4modeE", 1f);
    assertEquals(Float.floatToIntBits(1), program.getVariable("blur::edge::mode", int.class));
  }

  @Test
  void byItsNameExpressionAVariableTakesAnyBytesOfItsSize(Device gpu) {
    Program program =
        gpu.compile(
            KernelSource.of(SCOPED)
                .withInstantiation("&blur::weights")
                .withInstantiation("&weights"));
    for (String name : List.of("&blur::weights", "&weights")) {
      program.setConstant(name, new int[] {0, Float.floatToIntBits(2.5f), 0});
      assertArrayEquals(new float[] {0, 2.5f, 0}, program.getVariable(name, float[].class));
      assertRefused(() -> program.setConstant(name, new int[4]), "has 12 bytes", "16");
    }
  }

  @Test
  void thoseNamesServeForPtxToo(Device gpu) {
    assertSets(gpu, gpu.load(image(Architecture.ptx(75))), "_Z7perTypeIfE");
  }

  @Test
  @GpuOnly
  void aCubinKnowsTheNamesWithExternalLinkage(Device gpu) {
    Program program = gpu.load(image(new Architecture(gpu.computeCapability(), true)));
    program.setConstant("blur::edge::mode", 3);
    assertEquals(3, program.getVariable("_ZN4blur4edge4modeE", int.class));
  }

  @Test
  void numbersRecordsAndArraysComeBack(Device gpu) {
    Program program = gpu.compile(RESULTS);
    assertEquals(5, program.getVariable("count", int.class));
    assertEquals(1L << 40, program.getVariable("total", Long.class));
    assertTrue(program.getVariable("found", boolean.class));
    assertArrayEquals(new float[] {1, 2, 3, 4}, program.getVariable("bins", float[].class));
    assertArrayEquals(new short[] {1, 2, 3, 4, 5, -6}, program.getVariable("grid", short[].class));
    assertEquals(new Extent(7, 8, 9), program.getVariable("size", Extent.class));
    assertArrayEquals(new int[] {7, 8, 9}, program.getVariable("size", int[].class));
    assertEquals(
        List.of(new Peak(1, 2, 3, 4), new Peak(5, 6, 7, 8)),
        List.of(program.getVariable("peaks", Peak[].class)));
  }

  @Test
  void anExampleGivesTheLengthsOfArrays(Device gpu) {
    Program program = gpu.compile(RESULTS);
    float[] firstTwo = new float[2];
    assertArrayEquals(new float[] {1, 2}, program.getVariableLike("bins", firstTwo));
    assertArrayEquals(new float[2], firstTwo);
    assertArrayEquals(
        new short[][] {{1, 2, 3}, {4, 5, -6}}, program.getVariableLike("grid", new short[2][3]));
    Taps taps = program.getVariableLike("taps", new Taps((short) 0, new float[8]));
    assertEquals(2, taps.count());
    assertArrayEquals(new float[] {1, 2, 3, 4, 5, 6, 7, 8}, taps.values());
  }

  @Test
  void aTypeThatDoesNotFitIsRefused(Device gpu) {
    record Holder(DeviceBuffer buffer) {}
    Program program = gpu.compile(RESULTS);
    assertRefused(() -> program.getVariable("count", float.class), "an int", "a float");
    assertRefused(() -> program.getVariable("count", long.class), "an int", "a long");
    assertRefused(() -> program.getVariable("count", String.class), "String");
    assertRefused(() -> program.getVariable("count", double[].class), "4 bytes", "8");
    assertRefused(() -> program.getVariable("bins", float.class), "16 bytes");
    assertRefused(() -> program.getVariable("bins", int[].class), "a float", "int[]");
    assertRefused(() -> program.getVariable("peaks", Peak.class), "4 values, and the struct 8");
    assertRefused(() -> program.getVariable("taps", Taps.class), "Taps.values", "getVariableLike");
    assertRefused(() -> program.getVariable("total", Holder.class), "Holder.buffer", "a long");
    assertRefused(() -> program.getVariable("none", Extent.class), "constructor of Extent");
    assertRefused(() -> program.getVariableLike("bins", new float[5]), "16 bytes", "20");
    assertRefused(() -> program.getVariable("absent", int.class), "no variable absent");
    program.close();
    assertRefused(
        IllegalStateException.class, () -> program.getVariable("count", int.class), "closed");
  }

  @Test
  void readingWaitsForEveryStreamAndIsRefusedInACapture(Device gpu) {
    Program program = gpu.compile(RESULTS);
    try (GpuStream stream = gpu.newStream();
        DeviceBuffer amount = DeviceBuffer.of(gpu, new int[1])) {
      var unused = amount.on(stream).uploadAsync(new int[] {10});
      program.kernel("add").on(stream).launch(ONE, amount);
      assertEquals(15, program.getVariable("count", int.class));
      gpu.capture(
              captured ->
                  assertRefused(
                      IllegalStateException.class,
                      () -> program.getVariable("count", int.class),
                      "read count afterwards"))
          .close();
    }
  }
}
