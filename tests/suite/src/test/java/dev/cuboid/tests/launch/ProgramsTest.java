package dev.cuboid.tests.launch;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuLaunchKernel;
import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.launch.Fixtures.SCALE;
import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.CompileException;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.DriverException;
import dev.cuboid.GpuStream;
import dev.cuboid.Kernel;
import dev.cuboid.KernelSource;
import dev.cuboid.LaunchConfig;
import dev.cuboid.Program;
import dev.cuboid.Volume3D;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.nvrtc.CudaCompiler;
import dev.cuboid.internal.nvrtc.Source;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUresult;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.GpuOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@CuboidTest
@Tag("nvrtc")
class ProgramsTest {
  private static final String SET =
      "extern \"C\" __global__ void set(float* out, float value) { *out = value; }";

  private static double result(Device gpu, Kernel kernel, Object... rest) {
    try (DeviceBuffer out = DeviceBuffer.of(gpu, new float[] {Float.NaN})) {
      kernel.launch(ONE, Stream.concat(Stream.of(out), Stream.of(rest)).toArray());
      return out.get(0);
    }
  }

  private static byte[] image(String source, Architecture architecture) {
    Source whole = Source.of("a.cu", source).withHeader("cuboid.cuh", KernelSource.cuboidHeader());
    return CudaCompiler.compile(whole, architecture).image();
  }

  @Test
  void anErrorCarriesTheUsersOwnLine(Device gpu) {
    KernelSource source =
        KernelSource.of("#include <cuboid.cuh>\n\n__global__ void k() { oops; }")
            .withName("mine.cu");
    CompileException failure = assertThrows(CompileException.class, () -> gpu.compile(source));
    assertTrue(failure.log().contains("mine.cu(3)"), failure.log());
    assertTrue(failure.getMessage().contains("oops"), failure.getMessage());
    assertTrue(gpu.compile("__global__ void k() { int idle; }").log().contains("idle"));
  }

  @Test
  void optionsHeadersAndInstantiationsApply(Device gpu) {
    Program program =
        gpu.compile(
            KernelSource.of(
                    """
                    #include "more.h"
                    template <class Number> __global__ void sum(float* out, Number n) { *out = n + N + T; }
                    """)
                .withHeader("more.h", "#define T 20")
                .withOptions("-DN=100")
                .withInstantiation("sum<int>")
                .withInstantiation("sum<double>"));
    assertEquals(123, result(gpu, program.kernel("sum<int>"), 3));
    assertEquals(120.5, result(gpu, program.kernel("sum<double>"), 0.5));
    assertRefused(() -> result(gpu, program.kernel("sum<int>"), 3f), "sum<int>", "argument 2");
    assertRefused(() -> program.kernel("sum"), "no kernel sum", "sum<int>");
  }

  @Test
  void kernelsAreFoundByTheirNamesInTheSource(Device gpu) {
    Program program =
        gpu.compile(
            """
            #define CONSTANT(name, value) __global__ void name(float* out) { *out = value; }
            namespace a { namespace b { CONSTANT(one, 1) } }
            CONSTANT(two, 2)
            __global__ void both(int) {}
            __global__ void both(float) {}\
            """);
    assertEquals(1, result(gpu, program.kernel("a::b::one")));
    assertEquals(2, result(gpu, program.kernel("_Z3twoPf")));
    assertRefused(() -> program.kernel("two").launch(ONE, 1L), "float*");
    assertRefused(() -> program.kernel("both"), "overloaded", "_Z4bothi");
    assertRefused(() -> program.kernel("_Z3twoPf\0x"), "no kernel");
  }

  @Test
  void kernelsWithInternalLinkageAreFoundToo(Device gpu) {
    String text =
        """
        namespace {
        struct Value { float number; };
        __global__ void unnamed(float* out) { *out = 1; }
        template <int N> __global__ void fixed(float* out) { *out = N; }
        }
        static __global__ void local(float* out) { *out = 3; }
        __global__ void taking(float* out, Value value) { *out = value.number; }
        """;
    Program program = gpu.compile(KernelSource.of(text).withInstantiation("fixed<2>"));
    assertEquals(1, result(gpu, program.kernel("unnamed")));
    assertEquals(2, result(gpu, program.kernel("fixed<2>")));
    assertEquals(3, result(gpu, program.kernel("local")));
    assertEquals(4, result(gpu, program.kernel("taking"), new float[] {4}));
    assertRefused(() -> program.kernel("unnamed").launch(ONE, 1L), "float*");
  }

  /** The symbols change with the clock, so a second must pass within some compilation. */
  @Test
  void anUnnamedNamespaceNeedsNoProbe(Device gpu) {
    String text =
        """
        // A mention of __TIME__ keeps this out of the cache.
        namespace {
        __global__ void min(float* out) { *out = 1; }
        __global__ void other(float* out) { *out = 2; }
        }
        """;
    Instant end = Instant.now().plusSeconds(4);
    do {
      try (Program program = gpu.compile(text)) {
        assertEquals(1, result(gpu, program.kernel("min")));
        assertEquals(2, result(gpu, program.kernel("other")));
      }
    } while (Instant.now().isBefore(end));
  }

  @Test
  void aLaterMacroDoesNotRenameAKernel(Device gpu) {
    Program program =
        gpu.compile(
            """
            __global__ void slow(float* out) { *out = 1; }
            __global__ void fast(float* out) { *out = 2; }
            #define slow fast
            """);
    assertEquals(1, result(gpu, program.kernel("slow")));
    assertEquals(2, result(gpu, program.kernel("fast")));
    String message =
        assertThrows(IllegalArgumentException.class, () -> program.kernel("none")).getMessage();
    assertFalse(message.contains("probe"), message);
  }

  @Test
  void aKernelThatCannotBeProbedIsCheckedByItsPtx(Device gpu) {
    Kernel set = gpu.compile("namespace hidden { " + SET + " }").kernel("set");
    assertEquals(4, result(gpu, set, 4f));
    assertRefused(() -> result(gpu, set, 4.0), "argument 2");
  }

  @Test
  void filesSavedOnWindowsCompile(Device gpu, @TempDir Path temporary) throws IOException {
    Path folder = Files.createDirectory(temporary.resolve("My Kernels"));
    Files.writeString(folder.resolve("the value.h"), "\uFEFF#define VALUE 7\r\n");
    Path file =
        Files.writeString(
            folder.resolve("set it.cu"),
            "\uFEFF// Größe, 体积\r\n#include \"the value.h\"\r\n"
                + "__global__ void set(float* out) {\r\n  *out = VALUE;\r\n} // no line end");
    assertEquals(7, result(gpu, gpu.compile(file).kernel("set")));
  }

  @Test
  void constantsAreSetByNameInOrderWithLaunches(Device gpu) {
    record Line(float slope, short offset) {}
    Program program =
        gpu.compile(
            """
            struct Line { float slope; short offset; };
            __constant__ Line line;
            __constant__ float table[8];
            __device__ int at;
            __global__ void look(float* out) { *out = line.slope * table[at] + line.offset; }\
            """);
    program.setConstant("line", new Line(2, (short) 100));
    program.setConstant("table", new float[] {5, 6, 7});
    try (DeviceBuffer out = DeviceBuffer.zeros(gpu, 3);
        GpuStream stream = gpu.newStream()) {
      for (int i = 0; i < 3; i++) {
        program.setConstant("at", i);
        program.kernel("look").on(stream).launch(ONE, out.region(i, 1));
      }
      assertArrayEquals(new float[] {110, 112, 114}, out.toFloatArray());
    }
    assertRefused(() -> program.setConstant("table", new float[9]), "32 bytes", "36");
    assertRefused(() -> program.setConstant("at", 1.0), "an int", "a double");
    assertRefused(() -> program.setConstant("at", "one"), "String");
    assertRefused(() -> program.setConstant("absent", 1), "no variable absent");
  }

  @Test
  void ptxIsCheckedByCountSizeAndKind(Device gpu, @TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("a.ptx"), image(SCALE + SET, Architecture.ptx(75)));
    Program program = gpu.load(file);
    assertEquals(4, result(gpu, program.kernel("set"), 4f));
    assertRefused(() -> result(gpu, program.kernel("set"), 4), "argument 2", "a float");
    assertRefused(() -> result(gpu, program.kernel("set")), "argument 2", "missing");
    assertScales(gpu, program);
  }

  @Test
  @GpuOnly
  void aCubinIsCheckedByCountAndSize(Device gpu) {
    Program program = gpu.load(image(SCALE + SET, new Architecture(gpu.computeCapability(), true)));
    assertEquals(4, result(gpu, program.kernel("set"), 4f));
    assertRefused(() -> result(gpu, program.kernel("set"), 4.0), "argument 2", "4 bytes");
    assertRefused(() -> result(gpu, program.kernel("set")), "missing");
    assertScales(gpu, program);
  }

  private static void assertScales(Device gpu, Program program) {
    try (Volume3D volume = Volume3D.of(gpu, ramp(8), 2, 2, 2)) {
      program.kernel("scale").launch(volume.extent(), volume, volume, 3f);
      assertArrayEquals(ramp(8, 3), volume.toFloatArray());
    }
  }

  @Test
  void theRawLayerLaunchesAKernelByItsHandle(Device gpu) {
    Program program = gpu.compile(SET);
    Kernel set = program.kernel("set");
    try (DeviceBuffer out = DeviceBuffer.zeros(gpu, 1);
        var current = gpu.makeCurrent()) {
      CUfunction function = Interop.wrap(new CUfunction(), set.handle());
      Pointer arguments =
          Pointer.to(Pointer.to(new long[] {out.address()}), Pointer.to(new float[] {4}));
      ok(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, null, arguments, null));
      assertEquals(4, out.get(0));
    }
    program.close();
    assertRefused(IllegalStateException.class, set::handle, "Program is closed");
  }

  @Test
  void aRequiredBlockIsUsed(Device gpu) {
    String ptx =
        """
        .version 8.0
        .target sm_75
        .address_size 64
        .visible .entry width(.param .u64 out) .reqntid 24, 2 {
          .reg .b64 %a; .reg .b32 %r; .reg .f32 %f;
          ld.param.u64 %a, [out];
          mov.u32 %r, %ntid.x;
          cvt.rn.f32.u32 %f, %r;
          st.global.f32 [%a], %f;
          ret;
        }\
        """;
    Kernel width = gpu.load(ptx.getBytes(UTF_8)).kernel("width");
    assertEquals(24, result(gpu, width));
    assertRefused(() -> width.launch(LaunchConfig.of(ONE, ONE), (Object) null), "24 x 2");
  }

  @Test
  @EmulatorOnly
  void aKernelOfWhichNothingIsKnownTakesItsLayoutFromTheArguments(Device gpu) {
    // An octal length is beyond the scanner, so the driver is asked, as for a cubin.
    String ptx =
        """
        .version 8.0
        .target sm_75
        .address_size 64
        .visible .entry last(.param .u64 out, .param .u8 flag, .param .align 4 .b8 pair[010]) {
          .reg .b64 %a; .reg .f32 %f;
          ld.param.u64 %a, [out];
          ld.param.f32 %f, [pair+4];
          st.global.f32 [%a], %f;
          ret;
        }\
        """;
    Program program = gpu.load(ptx.getBytes(UTF_8));
    int paramInfoCall = 4;
    Emulator.failCall(paramInfoCall, CUresult.CUDA_ERROR_NOT_SUPPORTED);
    Kernel last = program.kernel("last");
    assertEquals(6, result(gpu, last, true, new float[] {5, 6}));
    assertRefused(
        UnsupportedOperationException.class, () -> last.largestCooperativeLaunch(ONE), "CUDA 12.4");
  }

  @Test
  void whatIsNoWholeImageIsRefused(Device gpu) {
    byte[] cubin = image(SET, new Architecture(75, true));
    for (int length : new int[] {5, 64, cubin.length / 2, cubin.length - 1}) {
      assertRefused(() -> gpu.load(Arrays.copyOf(cubin, length)), "cut short");
    }
    assertRefused(() -> gpu.load(new byte[0]), "not PTX");
    assertRefused(() -> gpu.load(SET.getBytes(UTF_8)), "compile()");
    String wrong = ".version 8.0\n.target sm_75\n.address_size 64\n.entry k() { bogus; }";
    assertRefused(DriverException.class, () -> gpu.load(wrong.getBytes(UTF_8)), "line 4");
  }
}
