package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.launch.Fixtures.SCALE;
import static dev.cuboid.tests.support.Floats.filled;
import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Program;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@CuboidTest
@Tag("nvrtc")
class ArgumentsTest {
  private static final String SOURCE =
      SCALE
          + """

          extern "C" __global__ void numbers(double* out, bool a, signed char b, short c,
              unsigned short d, int e, long long f, float g, double h) {
            double all[] = {(double) a, (double) b, (double) c, (double) d, (double) e, (double) f, g, h};
            for (int i = 0; i < 8; i++) out[i] = all[i];
          }
          struct Inner { short tag; double weight; };
          struct Outer {
            bool on; float taps[3]; Inner inner[2]; cuboid::View2D<float> image; const int* list; int last;
          };
          extern "C" __global__ void structs(double* out, Outer s, float4 v, int3 size) {
            double all[] = {(double) s.on, s.taps[2], (double) s.inner[1].tag, s.inner[1].weight,
                            s.image(1, 1), (double) s.list[1], (double) s.last, v.w, (double) size.z};
            for (int i = 0; i < 9; i++) out[i] = all[i];
          }
          struct Pair { int count; float gain; };
          extern "C" __global__ void pair(Pair) {}
          extern "C" __global__ void flat(cuboid::View2D<float>) {}
          extern "C" __global__ void wide(const float4*) {}
          extern "C" __global__ void bare(int* out, CuboidView view) { *out = view.element_bytes; }
          extern "C" __global__ void second(float* out, const float* __restrict__ in) {
            *out = in ? in[1] : -7;
          }\
          """;

  record Inner(short tag, double weight) {}

  @SuppressWarnings("ArrayRecordComponent") // Arrays in records are what is tested.
  record Outer(
      boolean on, float[] taps, Inner[] inner, Array2D image, DeviceBuffer list, int last) {}

  record Swapped(float gain, int count) {}

  record Longer(int count, float gain, int more) {}

  record Named(String name) {}

  record Chain(Chain next) {}

  private Program program;

  @BeforeEach
  void compile(Device gpu) {
    program = gpu.compile(SOURCE);
  }

  private void launch(String kernel, Object... arguments) {
    program.kernel(kernel).launch(ONE, arguments);
  }

  @Test
  void everyKindOfNumberArrives(Device gpu) {
    try (DeviceBuffer out = DeviceBuffer.of(gpu, new double[8])) {
      launch("numbers", out, true, (byte) -2, (short) -3, '\uffff', -5, 1L << 40, 7.5f, 0.1);
      assertArrayEquals(new double[] {1, -2, -3, 65535, -5, 0x1p40, 7.5, 0.1}, out.toDoubleArray());
    }
  }

  @Test
  void recordsAndArraysArriveAsStructs(Device gpu) {
    try (DeviceBuffer out = DeviceBuffer.of(gpu, new double[9]);
        DeviceBuffer list = DeviceBuffer.of(gpu, new int[] {10, 20});
        Array2D image = Array2D.of(gpu, ramp(6), 3, 2)) {
      Inner[] inner = {new Inner((short) 1, 2), new Inner((short) -3, 0.25)};
      Outer outer = new Outer(true, new float[] {5, 6, 7}, inner, image, list, 99);
      launch("structs", out, outer, new float[] {1, 2, 3, 4}, new Extent(7, 8, 9));
      assertArrayEquals(new double[] {1, 7, -3, 0.25, 4, 20, 99, 4, 9}, out.toDoubleArray());

      Outer shortOfTaps = new Outer(true, new float[2], inner, image, list, 0);
      assertRefused(
          () -> launch("structs", out, shortOfTaps, new float[4], ONE),
          "argument 2",
          "Inner.tag gives a short where the struct has a float");
    }
  }

  @Test
  void aRecordMustMatchItsStruct() {
    assertRefused(() -> launch("pair", new Swapped(1, 2)), "Swapped.gain", "a float", "an int");
    assertRefused(() -> launch("pair", new Longer(1, 2, 3)), "8 bytes", "12 bytes");
    assertRefused(() -> launch("pair", new Named("x")), "kernel pair", "String");
    assertRefused(() -> launch("pair", new Chain(null)), "holds itself");
    assertRefused(() -> launch("pair", 1L), "a struct of 8 bytes", "a long");
  }

  @Test
  void aMismatchNamesTheKernelAndThePosition(Device gpu) {
    try (Volume3D v = Volume3D.of(gpu, filled(8, 3), 2, 2, 2)) {
      assertRefused(() -> launch("scale", v, v), "kernel scale", "argument 3, a float, is missing");
      assertRefused(() -> launch("scale", v, v, 2f, 1), "kernel scale", "argument 4");
      assertRefused(
          () -> launch("scale", v, v, 2.0),
          "kernel scale, argument 3: expected a float, but got a double (2.0)");
      assertRefused(() -> launch("scale", v, v, 2), "argument 3", "an int");
      assertRefused(() -> launch("scale", v, null, 2f), "argument 2", "null");
      assertRefused(() -> launch("scale", "v", v, 2f), "argument 1", "String");
      assertArrayEquals(filled(8, 3), v.toFloatArray());
    }
    assertEquals(0, gpu.allocatedMemory());
  }

  @Test
  void aViewNeedsLinearMemoryOfItsType(Device gpu) {
    try (Volume3D floats = Volume3D.zeros(gpu, 2, 2, 2);
        Volume3D ints = Volume3D.builder(gpu, 2, 2, 2).withElementType(ElementType.INT32).build();
        Volume3D pairs = Volume3D.builder(gpu, 2, 2, 2).withChannels(2).build();
        Volume3D array = floats.copy(Storage.CUDA_ARRAY);
        DeviceBuffer out = DeviceBuffer.of(gpu, new int[1])) {
      assertRefused(() -> launch("scale", ints, floats, 1f), "View3D<float>", "INT32");
      assertRefused(() -> launch("scale", pairs, floats, 1f), "2-channel");
      assertRefused(() -> launch("scale", array, floats, 1f), "copy(Storage.PITCHED)");
      assertRefused(() -> launch("flat", floats), "slice(z)");
      launch("flat", floats.slice(1));
      launch("bare", out, pairs);
      assertEquals(8, out.get(0));
    }
  }

  @Test
  void aPointerNeedsDenseMemoryOrNull(Device gpu) {
    try (DeviceBuffer out = DeviceBuffer.zeros(gpu, 1);
        DeviceBuffer ints = DeviceBuffer.of(gpu, new int[2]);
        Array2D padded = Array2D.of(gpu, ramp(12), 6, 2);
        Array2D dense = padded.copy(Storage.DENSE)) {
      launch("second", out, dense.region(2, 1, 3, 1));
      assertEquals(9, out.get(0));
      launch("second", out, null);
      assertEquals(-7, out.get(0));
      assertRefused(() -> launch("second", out, padded), "argument 2", "copy(Storage.DENSE)");
      assertRefused(() -> launch("second", out, ints), "float*", "INT32");
      assertRefused(() -> launch("second", out, new float[2]), "DeviceBuffer.of");
      assertRefused(() -> launch("second", out, 4096L), "a long");
      assertRefused(() -> launch("wide", dense.region(1, 0, 4, 1)), "multiple of 16");
    }
  }

  @Test
  void aClosedArgumentIsRefused(Device gpu) {
    Array2D image = Array2D.zeros(gpu, 2, 2);
    image.close();
    assertRefused(IllegalStateException.class, () -> launch("flat", image), "argument 1", "closed");
  }
}
