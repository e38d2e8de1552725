package dev.cuboid.tests.bricks;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Kernel;
import dev.cuboid.Sampling;
import dev.cuboid.Storage;
import dev.cuboid.Texture;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.GpuOnly;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

@CuboidTest
class BrickKernelsTest {
  private static final String KERNELS =
      """
      #include <cuboid.cuh>
      using namespace cuboid;

      // With a halo of 0 the input is the whole volume, and its edges repeat.
      extern "C" __global__ void stencil(View3D<const float> in, View3D<float> out, int halo) {
        int3 p = index3D();
        if (!out.contains(p)) return;
        int x = p.x + halo, y = p.y + halo, z = p.z + halo;
        out(p) = in(x, y, z) + in(max(x - 1, 0), y, z) + in(min(x + 1, in.width() - 1), y, z)
            + in(x, max(y - 1, 0), z) + in(x, min(y + 1, in.height() - 1), z)
            + in(x, y, max(z - 1, 0)) + in(x, y, min(z + 1, in.depth() - 1));
      }

      extern "C" __global__ void mix(Texture3D<float> a, View3D<const float> b, View3D<int> out) {
        int3 p = index3D();
        if (out.contains(p)) out(p) = int(a(p.x, p.y, p.z + 2) - 1000 * b(p.x + 4, p.y, p.z));
      }

      extern "C" __global__ void addSlice(View2D<float> image, long long z) {
        int2 p = index2D();
        if (image.contains(p)) image(p) += z;
      }
      """;
  private static final Extent SMALL = new Extent(19, 11, 9);
  private static final Extent SMALL_BRICK = new Extent(8, 6, 4);

  @Test
  void aStencilEqualsTheUnbrickedOne(Device gpu) {
    checkStencil(gpu, SMALL, SMALL_BRICK);
  }

  @Test
  @GpuOnly
  void aStencilOn700CubedInBricksOf128EqualsTheUnbrickedOne(Device gpu) {
    checkStencil(gpu, new Extent(700, 700, 700), new Extent(128, 128, 128));
  }

  private static void checkStencil(Device gpu, Extent whole, Extent brickExtent) {
    float[] voxels = new float[(int) whole.elements()];
    SplittableRandom random = new SplittableRandom(7);
    for (int i = 0; i < voxels.length; i++) {
      voxels[i] = random.nextFloat();
    }
    Kernel stencil = gpu.compile(KERNELS).kernel("stencil");
    try (Volume3D in = Volume3D.of(gpu, voxels, whole.width(), whole.height(), whole.depth());
        Volume3D unbricked = Volume3D.like(in)) {
      stencil.launch(whole, in, unbricked, 0);

      Bricks.in3D()
          .withInput(Shifts.store(voxels, whole), Halo.of(1), Boundary.NEAREST)
          .withOutput(Shifts.store(voxels, whole))
          .withBrickExtent(brickExtent)
          .map(
              gpu,
              brick ->
                  stencil
                      .on(brick.stream())
                      .launch(brick.extent(), brick.inputWithHalo(), brick.output(), 1));

      assertArrayEquals(unbricked.toFloatArray(), voxels);
    }
  }

  @Test
  void twoInputsWithTheirOwnHalosOneATextureGiveAnotherType(Device gpu) {
    float[] ramp = Shifts.ramp(SMALL);
    int[] output = new int[ramp.length];
    Kernel mix = gpu.compile(KERNELS).kernel("mix");

    Bricks.in3D()
        .withInput(Shifts.store(ramp, SMALL), new Halo(0, 0, 1), Boundary.WRAP, Storage.CUDA_ARRAY)
        .withInput(Shifts.store(ramp, SMALL), new Halo(2, 0), Boundary.constant(3))
        .withOutput(BrickStore.ofArray(output, SMALL, ElementType.INT32, 1))
        .withBrickExtent(SMALL_BRICK)
        .map(
            List.of(gpu),
            worker -> {
              Map<Extent, Texture> textures = new HashMap<>();
              return brick -> {
                Texture a =
                    textures.computeIfAbsent(
                        brick.extent(),
                        size -> worker.own(brick.inputWithHalo(0).texture(Sampling.nearest())));
                mix.on(brick.stream())
                    .launch(brick.extent(), a, brick.inputWithHalo(1), brick.output());
              };
            });

    float[] a = Shifts.box(ramp, SMALL, Boundary.WRAP, 0, 0, 1, SMALL);
    float[] b = Shifts.box(ramp, SMALL, Boundary.constant(3), 2, 0, 0, SMALL);
    for (int i = 0; i < output.length; i++) {
      assertEquals((int) (a[i] - 1000 * b[i]), output[i], "element " + i);
    }
  }

  @Test
  void withNoInputImagesAccumulateFromZero(Device gpu) {
    float[] output = Shifts.poison(SMALL);

    Bricks.in2D()
        .withOutput(Shifts.store(output, SMALL))
        .withBrickExtent(new Extent(8, 6))
        .withWorkersPerDevice(2)
        .map(
            List.of(gpu),
            worker -> {
              Kernel add =
                  worker
                      .own(worker.device().compile(KERNELS))
                      .kernel("addSlice")
                      .on(worker.stream());
              return brick -> {
                add.launch(brick.extent(), brick.output(), brick.z());
                add.launch(brick.extent(), brick.output(), brick.z());
              };
            });

    for (int i = 0; i < output.length; i++) {
      int z = i / (SMALL.width() * SMALL.height());
      assertEquals(2f * z, output[i], "element " + i);
    }
  }
}
