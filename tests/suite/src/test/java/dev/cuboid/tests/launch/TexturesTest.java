package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.support.Floats.filled;
import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.ElementType;
import dev.cuboid.GpuStream;
import dev.cuboid.Grid;
import dev.cuboid.KernelSource;
import dev.cuboid.LaunchConfig;
import dev.cuboid.Program;
import dev.cuboid.Sampling;
import dev.cuboid.Sampling.AddressMode;
import dev.cuboid.Storage;
import dev.cuboid.Surface;
import dev.cuboid.Texture;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@CuboidTest
@Tag("nvrtc")
class TexturesTest {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      __global__ void raw(float* out, cudaTextureObject_t t, float x, float y) { *out = tex2D<float>(t, x, y); }
      __global__ void flat(float* out, cuboid::Texture2D<float> t, float x, float y) { *out = t(x, y); }
      __global__ void second(float* out, cuboid::Texture2D<float2> t, float x, float y) { *out = t(x, y).y; }
      __global__ void whole(float* out, cuboid::Texture2D<short> t, float x, float y) { *out = t(x, y); }
      __global__ void solid(float* out, cuboid::Texture3D<float> t, float3 p) { *out = t(p.x, p.y, p.z); }
      __global__ void layer(float* out, cuboid::TextureLayered<float> t, float x, int z) { *out = t(x, 0, z); }
      __global__ void peek(float* out, cuboid::Surface3D<float> s, int3 p) { *out = s.read(p.x, p.y, p.z); }
      struct Input { int x; cuboid::Texture2D<float> texture; };
      __global__ void inside(float* out, Input in) { *out = in.texture(in.x, 0); }
      __global__ void widen(cuboid::Texture3D<short> in, cuboid::View3D<float> out) {
        int3 p = cuboid::index3D();
        if (out.contains(p)) out(p) = in(p);
      }
      __global__ void twice2D(cuboid::Surface2D<float> s) {
        int2 p = cuboid::index2D();
        if (s.contains(p)) s.write(p, 2 * s.read(p));
      }
      template <class Surface> __global__ void twice(Surface s) {
        int3 p = cuboid::index3D();
        if (s.contains(p)) s.write(p, 2 * s.read(p));
      }\
      """;
  private static final String TWICE_3D = "twice<cuboid::Surface3D<float>>";
  private static final String TWICE_LAYERED = "twice<cuboid::SurfaceLayered<float>>";

  record Input(int x, Texture texture) {}

  private Device gpu;
  private Program program;

  @BeforeEach
  void compile(Device device) {
    gpu = device;
    program =
        gpu.compile(
            KernelSource.of(SOURCE).withInstantiation(TWICE_3D).withInstantiation(TWICE_LAYERED));
  }

  private double result(String kernel, Object... rest) {
    try (DeviceBuffer out = DeviceBuffer.of(gpu, new float[] {Float.NaN})) {
      program
          .kernel(kernel)
          .launch(
              LaunchConfig.of(ONE, ONE), Stream.concat(Stream.of(out), Stream.of(rest)).toArray());
      return out.get(0);
    }
  }

  private double fetch(String kernel, Grid grid, Sampling sampling, float x, float y) {
    try (Texture texture = grid.texture(sampling)) {
      return result(kernel, texture, x, y);
    }
  }

  @Test
  void texelCentresAreAtAHalfUnlessTheHelperIsUsed() {
    try (Array2D row = Array2D.of(gpu, new float[] {4, 5, 6}, 3, 1);
        Array2D square = Array2D.of(gpu, ramp(4), 2, 2);
        Array2D array = square.copy(Storage.CUDA_ARRAY)) {
      assertEquals(4.25, fetch("raw", row, Sampling.linear(), 0.75f, 0.5f));
      assertEquals(4.5, fetch("raw", row, Sampling.linear(), 1, 0.5f));
      assertEquals(5, fetch("raw", row, Sampling.linear(), 1.5f, 0.5f));
      assertEquals(1.5, fetch("raw", square, Sampling.linear(), 1, 1));
      assertEquals(1.5, fetch("raw", array, Sampling.linear(), 1, 1));
      assertEquals(5, fetch("flat", row, Sampling.linear(), 1, 0));
      assertEquals(5.5, fetch("flat", row, Sampling.linear(), 1.5f, 0));
      assertEquals(5, fetch("flat", row, Sampling.linear().withNormalizedCoordinates(), 1, 0));
    }
  }

  @Test
  void eachAddressModeGivesItsOwnValueOutside() {
    Sampling normalized = Sampling.nearest().withNormalizedCoordinates();
    try (DeviceBuffer row = DeviceBuffer.of(gpu, new float[] {10, 20, 30, 40})) {
      assertEquals(40, fetch("flat", row, Sampling.nearest(), 5, 0));
      assertEquals(20, fetch("flat", row, normalized.withAddressMode(AddressMode.WRAP), 5, 0));
      assertEquals(30, fetch("flat", row, normalized.withAddressMode(AddressMode.MIRROR), 5, 0));
      assertEquals(0, fetch("flat", row, normalized.withAddressMode(AddressMode.BORDER), 5, 0));
      assertEquals(-2.5, fetch("flat", row, Sampling.nearest().withBorder(-2.5), 5, 0));
      Sampling mixed =
          normalized.withAddressModes(AddressMode.WRAP, AddressMode.BORDER, AddressMode.CLAMP);
      assertEquals(20, fetch("flat", row, mixed, 5, 0));
      assertEquals(0, fetch("flat", row, mixed, 5, 1));
    }
  }

  @Test
  void valuesAndBordersFollowTheElementType() {
    try (Array2D shorts = Array2D.builder(gpu, 2, 1).withElementType(ElementType.INT16).build();
        Array2D bytes =
            Array2D.builder(gpu, 1, 1).withElementType(ElementType.UINT8).withChannels(2).build();
        Array2D halves = Array2D.builder(gpu, 1, 1).withElementType(ElementType.FLOAT16).build()) {
      shorts.fill(-300);
      bytes.fill(0, 51);
      halves.fill(1.5);
      Sampling fractions = Sampling.linear().withNormalizedValues();
      assertEquals(-300, fetch("whole", shorts, Sampling.nearest(), 1, 0));
      assertEquals(-1000, fetch("whole", shorts, Sampling.nearest().withBorder(-1000), 9, 0));
      assertEquals(0.2, fetch("second", bytes, fractions, 0, 0), 1e-6);
      assertEquals(1, fetch("second", bytes, fractions.withBorder(0, 1), 9, 0));
      assertEquals(1.5, fetch("flat", halves, Sampling.linear(), 0, 0));
    }
  }

  @Test
  void xVariesFastestForGetTexturesAndSurfaces() {
    float[] voxels = filled(10 * 20 * 30, 2);
    voxels[7 + 10 * (5 + 20 * 3)] = 1;
    try (Volume3D volume =
            Volume3D.builder(gpu, 10, 20, 30).withStorage(Storage.CUDA_ARRAY).build();
        Texture texture = volume.texture(Sampling.linear());
        Surface surface = volume.surface()) {
      volume.upload(voxels);
      assertEquals(1, volume.get(7, 5, 3));
      assertEquals(1, result("solid", texture, new float[] {7, 5, 3}));
      assertEquals(1.5, result("solid", texture, new float[] {7, 5, 3.5f}));
      assertEquals(1, result("peek", surface, new int[] {7, 5, 3}));
    }
  }

  @Test
  void sixteenBitVolumesAreReadThroughATexture() {
    short[] voxels = new short[11 * 13 * 17];
    for (int i = 0; i < voxels.length; i++) {
      voxels[i] = (short) -i;
    }
    try (Volume3D in =
            Volume3D.builder(gpu, 11, 13, 17)
                .withElementType(ElementType.INT16)
                .withStorage(Storage.CUDA_ARRAY)
                .build();
        Volume3D out = Volume3D.of(gpu, filled(voxels.length, 1), 11, 13, 17);
        Texture texture = in.texture(Sampling.nearest())) {
      in.upload(voxels);
      program.kernel("widen").launch(out.extent(), texture, out);
      assertArrayEquals(ramp(voxels.length, -1), out.toFloatArray(), 0);
    }
  }

  @Test
  void layersAreFilteredEachByItself() {
    try (Volume3D plain = Volume3D.of(gpu, ramp(6), 2, 1, 3);
        Volume3D layers = plain.copy(Storage.LAYERED_CUDA_ARRAY);
        Texture texture = layers.texture(Sampling.linear())) {
      assertEquals(4.5, result("layer", texture, 0.5f, 2));
      assertRefused(() -> result("solid", texture, new float[3]), "Texture3D", "TextureLayered");
    }
  }

  @Test
  void surfacesOfEachShapeReadAndWrite() {
    try (Volume3D plain = Volume3D.of(gpu, ramp(5 * 4 * 3), 5, 4, 3)) {
      assertDoubled("twice2D", plain.slice(0).copy(Storage.CUDA_ARRAY));
      assertDoubled(TWICE_3D, plain.copy(Storage.CUDA_ARRAY));
      assertDoubled(TWICE_LAYERED, plain.copy(Storage.LAYERED_CUDA_ARRAY));
    }
  }

  private void assertDoubled(String kernel, Grid array) {
    try (array) {
      try (Surface surface = array.surface()) {
        program.kernel(kernel).launch(array.extent(), surface);
      }
      assertArrayEquals(ramp((int) array.extent().elements(), 2), array.toFloatArray());
    }
  }

  @Test
  void aRecordCarriesATexture() {
    try (Array2D row = Array2D.of(gpu, ramp(3), 3, 1);
        Texture texture = row.texture(Sampling.nearest())) {
      assertEquals(2, result("inside", new Input(2, texture)));
    }
  }

  @Test
  void whatTheHardwareWouldAlterIsRefused() {
    Sampling nearest = Sampling.nearest();
    try (Array2D floats = Array2D.zeros(gpu, 4, 4);
        Array2D shorts = Array2D.builder(gpu, 4, 4).withElementType(ElementType.UINT16).build();
        Array2D ints = Array2D.builder(gpu, 4, 4).withElementType(ElementType.INT32).build();
        Array2D doubles = Array2D.builder(gpu, 4, 4).withElementType(ElementType.FLOAT64).build()) {
      for (AddressMode mode : List.of(AddressMode.WRAP, AddressMode.MIRROR)) {
        assertRefused(
            () -> floats.texture(nearest.withAddressMode(mode)),
            mode + " as CLAMP",
            "withNormalizedCoordinates()");
      }
      assertRefused(() -> shorts.texture(Sampling.linear()), "withNormalizedValues()");
      assertRefused(() -> ints.texture(nearest.withNormalizedValues()), "INT32");
      assertRefused(() -> doubles.texture(nearest), "FLOAT64");
      assertRefused(() -> shorts.texture(nearest.withBorder(-1)), "0 to 65535");
      assertRefused(() -> shorts.texture(nearest.withNormalizedValues().withBorder(2)), "0 to 1");
      assertRefused(() -> floats.texture(nearest.withBorder(1, 2)), "2 values");
    }
  }

  @Test
  void theWrongStorageIsRefusedNamingTheConversion() {
    String convert = "copy(Storage.CUDA_ARRAY)";
    Sampling nearest = Sampling.nearest();
    try (Volume3D pitched = Volume3D.of(gpu, ramp(27), 3, 3, 3);
        Volume3D dense = pitched.copy(Storage.DENSE);
        Volume3D array = pitched.copy(Storage.CUDA_ARRAY)) {
      assertRefused(() -> pitched.texture(nearest), convert);
      assertRefused(pitched::surface, convert);
      assertRefused(() -> pitched.slice(0).region(1, 0, 2, 2).texture(nearest), convert, "4 bytes");
      assertRefused(() -> dense.slice(0).texture(nearest), convert, "pitch of 12");
      assertRefused(() -> array.region(0, 0, 0, 2, 2, 2).texture(nearest), convert);
      assertRefused(() -> array.slice(1).surface(), convert);
      assertRefused(() -> result("solid", array, new float[3]), "argument 2", "texture(Sampling.");
      assertEquals(13, fetch("flat", pitched.slice(1).region(0, 1, 2, 2), nearest, 9, 0));
      assertRefused(() -> fetch("whole", pitched.slice(0), nearest, 0, 0), "<short>", "FLOAT32");
    }
  }

  @Test
  void aTextureEndsWithItsGrid() {
    Array2D image = Array2D.zeros(gpu, 2, 2);
    try (Texture texture = image.texture(Sampling.nearest())) {
      image.close();
      assertRefused(IllegalStateException.class, () -> result("flat", texture, 0f, 0f), "closed");
      assertRefused(IllegalStateException.class, texture::handle, "closed");
    }
  }

  @Test
  void closingATextureWaitsForItsKernels() {
    try (GpuStream stream = gpu.newStream();
        Array2D row = Array2D.of(gpu, ramp(3), 3, 1);
        DeviceBuffer out = DeviceBuffer.zeros(gpu, 1)) {
      try (Texture texture = row.texture(Sampling.nearest())) {
        program.kernel("flat").on(stream).launch(ONE, out, texture, 2f, 0f);
      }
      assertEquals(2, out.get(0));
    }
  }
}
