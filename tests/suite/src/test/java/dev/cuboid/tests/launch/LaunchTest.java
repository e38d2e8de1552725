package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.launch.Fixtures.SCALE;
import static dev.cuboid.tests.support.Floats.filled;
import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Kernel;
import dev.cuboid.LaunchConfig;
import dev.cuboid.Program;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.GpuOnly;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@CuboidTest
@Tag("nvrtc")
class LaunchTest {
  private static final String COUNT =
      """
      #include <cuboid.cuh>
      extern "C" __global__ void count(cuboid::View3D<int> visits) {
        int3 p = cuboid::index3D();
        if (visits.contains(p)) atomicAdd(&visits(p), 1);
      }
      extern "C" __global__ void __launch_bounds__(96) bounded(cuboid::View3D<int> visits) {
        int3 p = cuboid::index3D();
        if (visits.contains(p)) atomicAdd(&visits(p), 1);
      }
      extern "C" __global__ void shape(int* out, int last) {
        extern __shared__ int cells[];
        if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z) return;
        volatile int* cell = cells + last;
        *cell = 42;
        int all[] = {(int) gridDim.x, (int) gridDim.y, (int) gridDim.z,
                     (int) blockDim.x, (int) blockDim.y, (int) blockDim.z, *cell};
        for (int i = 0; i < 7; i++) out[i] = all[i];
      }
      extern "C" __global__ void nothing() {}\
      """;

  @Test
  void scalesAVolumeAndLeavesNothingOpen(Device outer) {
    List<String> before = outer.openObjects();
    try (Device gpu = Device.open();
        Volume3D in = Volume3D.of(gpu, ramp(11 * 13 * 17), 11, 13, 17);
        Volume3D out = Volume3D.like(in)) {
      Kernel scale = gpu.compile(SCALE).kernel("scale");
      scale.launch(out.extent(), in, out, 2f);
      assertArrayEquals(ramp(11 * 13 * 17, 2), out.toFloatArray());
    }
    assertEquals(before, outer.openObjects());
  }

  @Test
  void aRegionIsSeenFromItsOwnOrigin(Device gpu) {
    try (Volume3D in = Volume3D.of(gpu, ramp(7 * 6 * 5), 7, 6, 5);
        Volume3D out = Volume3D.of(gpu, filled(9 * 9 * 9, -1), 9, 9, 9)) {
      Volume3D target = out.region(4, 3, 2, 3, 4, 2);
      gpu.compile(SCALE)
          .kernel("scale")
          .launch(target.extent(), in.region(1, 2, 3, 3, 4, 2), target, 1f);

      float[] expected = filled(9 * 9 * 9, -1);
      for (int i = 0; i < 3 * 4 * 2; i++) {
        int x = i % 3;
        int y = i / 3 % 4;
        int z = i / 12;
        expected[4 + x + 9 * (3 + y + 9 * (2 + z))] = 1 + x + 7 * (2 + y + 6 * (3 + z));
      }
      assertArrayEquals(expected, out.toFloatArray());
    }
  }

  @Test
  void everyPositionGetsExactlyOneThread(Device gpu) {
    Program program = gpu.compile(COUNT);
    for (Extent extent :
        List.of(
            ONE,
            new Extent(1000, 1),
            new Extent(1, 1000),
            new Extent(33, 9, 3),
            new Extent(2, 1, 70_000),
            new Extent(3, 70_000))) {
      for (String name : List.of("count", "bounded")) {
        try (Volume3D visits =
            Volume3D.builder(gpu, extent)
                .withElementType(ElementType.INT32)
                .withStorage(Storage.DENSE)
                .build()) {
          program.kernel(name).launch(extent, visits);
          assertTrue(Arrays.stream(visits.toIntArray()).allMatch(n -> n == 1), name + extent);
        }
      }
    }
  }

  @Test
  @GpuOnly
  void aViewReachesPastFourGibibytes(Device gpu) {
    try (Volume3D visits =
        Volume3D.builder(gpu, 1030, 1030, 1030).withElementType(ElementType.INT32).build()) {
      gpu.compile(COUNT).kernel("count").launch(visits.extent(), visits);
      assertEquals(1, visits.get(0, 0, 0));
      assertEquals(1, visits.get(1029, 1029, 1029));
    }
  }

  @Test
  void anExplicitShapeAndLargeSharedMemoryArrive(Device gpu) {
    try (DeviceBuffer out = DeviceBuffer.of(gpu, new int[7])) {
      LaunchConfig config =
          LaunchConfig.of(new Extent(2, 3, 1), new Extent(4, 5, 2)).withSharedBytes(60_000);
      gpu.compile(COUNT).kernel("shape").launch(config, out, 60_000 / 4 - 1);
      assertArrayEquals(new int[] {2, 3, 1, 4, 5, 2, 42}, out.toIntArray());
    }
  }

  @Test
  void shapesOverALimitAreRefusedNamingIt(Device gpu) {
    Program program = gpu.compile(COUNT);
    Kernel nothing = program.kernel("nothing");
    assertRefused(() -> nothing.launch(new Extent(1, 1, 5_000_000)), "65535", "64");
    assertRefused(() -> LaunchConfig.of(new Extent(1, 65_536), ONE), "65535");
    assertRefused(() -> LaunchConfig.of(ONE, new Extent(1, 1, 65)), "64");
    assertRefused(() -> LaunchConfig.of(ONE, ONE).withSharedBytes(-1), "-1");
    assertRefused(() -> nothing.launch(LaunchConfig.of(ONE, new Extent(33, 32))), "1024");
    assertRefused(
        () -> nothing.launch(LaunchConfig.of(ONE, ONE).withSharedBytes(1 << 20)), "1048576");
    assertRefused(
        () -> program.kernel("bounded").launch(LaunchConfig.of(ONE, new Extent(97, 1))), "96");
    nothing.launch(ONE);
    gpu.synchronize();
  }

  @Test
  void fourChannelsLieSideBySide(Device gpu) {
    String source =
        """
        #include <cuboid.cuh>
        __global__ void paint(cuboid::View2D<float4> image) {
          int2 p = cuboid::index2D();
          if (image.contains(p)) image(p) = make_float4(p.x, p.y, p.x, p.y);
        }\
        """;
    try (Array2D image = Array2D.builder(gpu, 100, 100).withChannels(4).build()) {
      image.fill(-1);
      gpu.compile(source).kernel("paint").launch(image.extent(), image);
      float[] flat = image.toFloatArray();
      for (int i = 0; i < flat.length; i++) {
        assertEquals(i % 2 == 0 ? i / 4 % 100 : i / 400, (int) flat[i]);
      }
    }
  }

  @Test
  void manyThreadsShareAKernel(Device gpu) {
    Kernel count = gpu.compile(COUNT).kernel("count");
    try (Volume3D visits =
        Volume3D.builder(gpu, 3, 2, 2).withElementType(ElementType.INT32).build()) {
      CompletableFuture.allOf(
              IntStream.range(0, 200)
                  .mapToObj(
                      i -> CompletableFuture.runAsync(() -> count.launch(visits.extent(), visits)))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
      assertTrue(Arrays.stream(visits.toIntArray()).allMatch(n -> n == 200));
    }
  }

  @Test
  void aProgramGoesWithItsDevice() {
    Kernel nothing;
    try (Device gpu = Device.open()) {
      nothing = gpu.compile(COUNT).kernel("nothing");
    }
    assertRefused(IllegalStateException.class, () -> nothing.launch(ONE), "Program is closed");
  }
}
