package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.KernelSource;
import dev.cuboid.Program;
import dev.cuboid.internal.nvrtc.NvrtcLibrary;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.LoggedWarnings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kinds of struct and of record that {@link RandomStructsTest} does not make up. */
@CuboidTest
@Tag("nvrtc")
class StructsTest {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      #define PUT(a, b, c, d) { out[0] = a; out[1] = b; out[2] = c; out[3] = d; }
      #define KERNEL(name, Type, ...) __global__ void name(double* out, Type s) PUT(__VA_ARGS__)
      struct Mixed { int n; float2 v; double d; };
      KERNEL(mixed, Mixed, s.n, s.v.x, s.v.y, s.d)
      struct Floats { float a; float2 v; float b; };
      KERNEL(floats, Floats, s.a, s.v.x, s.v.y, s.b)
      struct Empty {};
      class Private : Empty {
        int n; Empty none; float2 v; double d;
       public:
        __device__ void put(double* out) PUT(n, v.x, v.y, d)
      };
      __global__ void hidden(double* out, Private s) { s.put(out); }
      struct __attribute__((packed)) Packed { char n; float x, y; double d; };
      KERNEL(packed, Packed, s.n, s.x, s.y, s.d)
      struct Tagged { union { int i; float f; }; float2 v; double d; };
      KERNEL(tagged, Tagged, s.f, s.v.x, s.v.y, s.d)
      struct Flags { unsigned low : 4, high : 4; float2 v; };
      KERNEL(flags, Flags, s.low, s.high, s.v.x, s.v.y)
      struct Objects { char n; alignas(32) cuboid::View2D<float> image; alignas(16) const int* list; float2 v; };
      KERNEL(objects, Objects, s.n, s.image(1, 0), s.list[1], s.v.y)
      namespace { struct Local { int n; float2 v; double d; }; }
      KERNEL(local, Local, s.n, s.v.x, s.v.y, s.d)
      struct Made { float a, b, c, d; __device__ Made() {} };
      KERNEL(made, Made, s.a, s.b, s.c, s.d)
      __constant__ Floats table[4];
      __global__ void third(double* out) PUT(table[2].a, table[2].v.x, table[2].v.y, table[2].b)
      """;

  private record Float2(float x, float y) {}

  private record Mixed(int n, Float2 v, double d) {}

  private record Padded(int n, int padding, float x, float y, double d) {}

  private record Floats(float a, float x, float y, float b) {}

  private record PaddedFloats(float a, int gap, float x, float y, float b, int tail) {}

  private static final Mixed MIXED = new Mixed(1, new Float2(2, 3), 4);

  private Device gpu;
  private Program program;

  @BeforeEach
  void compile(Device device) {
    gpu = device;
    program = gpu.compile(SOURCE);
  }

  /** Asserts that the kernel sees 1, 2, 3 and 4, and returns the warnings. */
  private List<String> launch(String kernel, Object... struct) {
    try (DeviceBuffer out = DeviceBuffer.of(gpu, new double[] {-1, -1, -1, -1})) {
      Object[] arguments = struct.length == 0 ? new Object[] {out} : new Object[] {out, struct[0]};
      List<String> warnings =
          LoggedWarnings.during(() -> program.kernel(kernel).launch(ONE, arguments));
      assertArrayEquals(new double[] {1, 2, 3, 4}, out.toDoubleArray(), kernel);
      return warnings;
    }
  }

  private void assertArrives(String kernel, Object... struct) {
    assertEquals(List.of(), launch(kernel, struct));
  }

  @Test
  void eachValueGoesToItsMember() {
    record Packed(byte n, float x, float y, double d) {}
    record Tagged(float f, Float2 v, double d) {}
    record Flags(int bits, Float2 v) {}
    for (String kernel : List.of("mixed", "hidden", "local")) {
      assertArrives(kernel, MIXED);
    }
    assertArrives("floats", new Floats(1, 2, 3, 4));
    assertArrives("floats", new float[] {1, 2, 3, 4});
    assertArrives("packed", new Packed((byte) 1, 2, 3, 4));
    assertArrives("tagged", new Tagged(1, new Float2(2, 3), 4));
    assertArrives("flags", new Flags(0x21, new Float2(3, 4)));
  }

  @Test
  void aKernelTakesSeveralClassesOfRecordInTurn() {
    record Flat(int n, float x, float y, double d) {}
    record Swapped(float x, int n, float y, double d) {}
    for (int round = 0; round < 2; round++) {
      assertArrives("mixed", new Flat(1, 2, 3, 4));
      assertArrives("mixed", new Flat(1, 2, 3, 4));
      assertArrives("mixed", new Padded(1, 0, 2, 3, 4));
      assertRefused(() -> launch("mixed", new Swapped(2, 1, 3, 4)), "Swapped.x");
    }
  }

  @Test
  void viewsAndPointersGoToTheirMembers() {
    record Objects(byte n, Array2D image, DeviceBuffer list, Float2 v) {}
    try (Array2D image = Array2D.of(gpu, new float[] {0, 2}, 2, 1);
        DeviceBuffer list = DeviceBuffer.of(gpu, new int[] {0, 3})) {
      assertArrives("objects", new Objects((byte) 1, image, list, new Float2(0, 4)));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "__global__ void k(double* out, Mixed s) BODY __global__ void k() {}",
        "namespace n { extern \"C\" __global__ void _Z1kPd5Mixed(double* out, Mixed s) BODY }",
        "template <class T> __global__ void other(T) {} template __global__ void other(int);"
            + " __global__ void k(double* out, Mixed s) BODY",
        "__global__ void __launch_bounds__(1) k(double* out, const __grid_constant__ Mixed s) BODY"
      })
  void howTheKernelIsDeclaredChangesNothing(String declaration) {
    String body = "{ out[0] = s.n; out[1] = s.v.x; out[2] = s.v.y; out[3] = s.d; }";
    program =
        gpu.compile(
            "struct Mixed { int n; float2 v; double d; };" + declaration.replace("BODY", body));
    assertArrives("_Z1kPd5Mixed", MIXED);
  }

  @Test
  void ifTheCompilerDoesNotTellTheOffsetsTheLogSaysSo() {
    String text =
        """
        struct Mixed { int n; float2 v; double d; };
        __device__ float half(float x) { return x / 2; }
        #define DEFINE(name) __device__ float name(float x) { return half(2 * x); }
        DEFINE(same)
        __global__ void k(double* out, Mixed s) {
          out[0] = s.n; out[1] = same(s.v.x); out[2] = s.v.y; out[3] = s.d;
        }
        """;
    LoggedWarnings.during(() -> program = gpu.compile(text));
    NvrtcLibrary nvrtc = NvrtcLibrary.load();
    if (program.log().isEmpty() || nvrtc.major() > 12 || nvrtc.minor() >= 9) {
      assertArrives("k", MIXED);
    } else {
      assertTrue(program.log().contains("must spell out the padding"), program.log());
      assertArrives("k", new Padded(1, 0, 2, 3, 4));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-G", "-lineinfo", "--use_fast_math", "-std=c++14", "--dopt=on"})
  void theSourcesOptionsChangeNothing(String option) {
    program = gpu.compile(KernelSource.of(SOURCE).withOptions(option));
    assertArrives("mixed", MIXED);
  }

  @Test
  void paddingMayBeSpelledOut() {
    assertArrives("mixed", new Padded(1, 0, 2, 3, 4));
    assertArrives("hidden", new Padded(1, 0, 2, 3, 4));
    assertArrives("floats", new PaddedFloats(1, 0, 2, 3, 4, 0));
    assertArrives("floats", new float[] {1, 0, 2, 3, 4, 0});
  }

  @Test
  void anArrayOfStructsTakesRecordsWithOrWithoutPaddingOrItsWholeMemory() {
    Floats plain = new Floats(1, 2, 3, 4);
    PaddedFloats padded = new PaddedFloats(1, 0, 2, 3, 4, 0);
    float[] memory = new float[24];
    System.arraycopy(new float[] {1, 0, 2, 3, 4, 0}, 0, memory, 12, 6);
    // Three plain records have the size of two structs.
    for (Object value :
        List.of(
            new Floats[] {plain, plain, plain},
            new PaddedFloats[] {padded, padded, padded},
            new float[][] {new float[4], new float[4], {1, 2, 3, 4}},
            memory)) {
      program.setConstant("table", new float[24]);
      program.setConstant("table", value);
      assertArrives("third");
    }
  }

  @Test
  void bitsInPlaceOfMembersStillArriveWithOneWarning() {
    record Bits(int a, float b, float c, float d) {}
    Bits bits = new Bits(Float.floatToIntBits(1), 2, 3, 4);
    assertEquals(
        List.of(
            "kernel made, argument 2: a Bits is passed as its bytes are: Bits.a gives an int at"
                + " byte 0, where the struct has a float"),
        launch("made", bits));
    assertArrives("made", bits);
    ByteBuffer bytes = ByteBuffer.allocate(24).order(ByteOrder.nativeOrder());
    bytes.putFloat(0, 1).putFloat(8, 2).putFloat(12, 3).putFloat(16, 4);
    assertArrives("floats", bytes.array());
  }

  @Test
  void aValueThatIsLostInPaddingDrawsAWarning() {
    record EachFlag(int low, int high, float x, float y) {}
    List<String> warnings = launch("flags", new EachFlag(0x21, 2, 3, 4));
    assertEquals(1, warnings.size(), warnings::toString);
    assertEquals(
        "EachFlag.high gives an int at byte 4, where the struct has padding",
        warnings.get(0).replaceFirst(".*: ", ""));
  }

  @Test
  void aRecordThatFitsInNeitherWayIsRefused() {
    record Gappy(int n, float x, float y, int more, double d) {}
    record Missing(int n, float x, double d) {}
    assertRefused(
        () -> launch("mixed", new Gappy(1, 2, 3, 4, 5)),
        "24 bytes (Mixed)",
        "Gappy.more gives an int where the struct has a double");
    assertRefused(() -> launch("mixed", new Missing(1, 2, 3)), "16 bytes", "Missing.d");
    assertRefused(() -> launch("floats", new float[5]), "20 bytes", "5 values, and the struct 4");
  }
}
