package dev.cuboid.tests.bricks;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Storage;
import dev.cuboid.bricks.Brick;
import dev.cuboid.bricks.BrickPlan;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import dev.cuboid.junit.CuboidTest;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Over random geometry, every element of every brick and its halo is what the unbricked volume has
 * there, and every result lands in its place. Any function of a neighbourhood follows from that.
 */
@CuboidTest
class BrickedEqualsUnbrickedTest {
  private static final int CASES = 150;
  private static final List<Boundary> BOUNDARIES =
      List.of(
          Boundary.NEAREST,
          Boundary.REFLECT,
          Boundary.MIRROR,
          Boundary.WRAP,
          Boundary.constant(-7.5));
  private static final List<Storage> STORAGES =
      List.of(Storage.PITCHED, Storage.PITCHED, Storage.DENSE, Storage.CUDA_ARRAY);

  private record Case(
      boolean is3D,
      Extent whole,
      Extent brick,
      Halo halo,
      Halo outputHalo,
      Boundary boundary,
      Storage storage,
      Storage outputStorage,
      boolean padded,
      boolean inPlace,
      int workers) {

    static Case random(Random random, boolean is3D) {
      Extent whole = new Extent(side(random), side(random), side(random));
      return new Case(
          is3D,
          whole,
          new Extent(
              cut(random, whole.width()),
              cut(random, whole.height()),
              is3D ? cut(random, whole.depth()) : 1),
          new Halo(width(random), width(random), is3D ? width(random) : 0),
          Halo.of(random.nextInt(2)),
          pick(random, BOUNDARIES),
          pick(random, STORAGES),
          pick(random, STORAGES),
          random.nextInt(4) == 0,
          random.nextBoolean(),
          random.nextBoolean() ? 1 : 2 + random.nextInt(3));
    }

    private static int side(Random random) {
      return random.nextInt(5) == 0 ? 1 : 1 + random.nextInt(12);
    }

    /** At most five bricks along an axis, and now and then one that is longer than the volume. */
    private static int cut(Random random, int side) {
      return Math.max((side + 4) / 5, 1 + random.nextInt(random.nextBoolean() ? side + 1 : 3));
    }

    private static int width(Random random) {
      return random.nextInt(8) == 0 ? random.nextInt(15) : random.nextInt(4);
    }

    private static <T> T pick(Random random, List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }

  @Test
  void in3D(Device gpu) {
    checkCases(gpu, new Random(3), Bricks.in3D(), true);
  }

  @Test
  void in2D(Device gpu) {
    checkCases(gpu, new Random(2), Bricks.in2D(), false);
  }

  private static void checkCases(Device gpu, Random random, Bricks<?> start, boolean is3D) {
    for (int i = 0; i < CASES; i++) {
      Case example = Case.random(random, is3D);
      assertDoesNotThrow(() -> check(gpu, random, start, example), example::toString);
    }
  }

  private static <G extends Grid> void check(Device gpu, Random random, Bricks<G> start, Case c) {
    float[] original = Shifts.ramp(c.whole());
    float[] input = original.clone();
    float[] output = c.inPlace() ? input : Shifts.poison(c.whole());
    Halo halo = c.halo();
    int x = random.nextInt(2 * halo.x() + 1);
    int y = random.nextInt(2 * halo.y() + 1);
    int z = random.nextInt(2 * halo.z() + 1);
    Bricks<G> unpadded =
        start
            .withInput(Shifts.store(input, c.whole()), halo, c.boundary(), c.storage())
            .withOutput(Shifts.store(output, c.whole()), c.outputHalo(), c.outputStorage())
            .withBrickExtent(c.brick())
            .withWorkersPerDevice(c.workers());
    Bricks<G> bricks = c.padded() ? unpadded.withPadding() : unpadded;
    BrickPlan plan = bricks.plan();

    long elements =
        bricks.reduce(
            gpu,
            brick -> {
              checkInput(brick, original, c, c.padded() ? plan.brickExtent() : brick.extent());
              assertArrayEquals(
                  new float[(int) brick.extent().elements()], brick.output().toFloatArray());
              brick.outputWithHalo().fill(Float.NaN);
              Shifts.copyFrom(brick, x, y, z);
              assertTrue(gpu.allocatedMemory() <= plan.deviceBytes());
              assertTrue(gpu.allocatedPinnedMemory() <= plan.hostBytes());
              return brick.extent().elements();
            },
            Long::sum);

    assertEquals(c.whole().elements(), elements);
    assertArrayEquals(
        Shifts.box(
            original, c.whole(), c.boundary(), x - halo.x(), y - halo.y(), z - halo.z(), c.whole()),
        output);
  }

  private static void checkInput(Brick<?> brick, float[] original, Case c, Extent onDevice) {
    Halo halo = c.halo();
    Extent used = halo.around(brick.extent());
    Extent all = halo.around(onDevice);
    float[] neighbourhood =
        Shifts.box(
            original,
            c.whole(),
            c.boundary(),
            brick.x() - halo.x(),
            brick.y() - halo.y(),
            brick.z() - halo.z(),
            used);
    Grid withHalo = brick.inputWithHalo();
    assertEquals(all, withHalo.extent());
    assertEquals(c.storage(), withHalo.storage());
    assertTrue(c.storage() != Storage.DENSE || withHalo.isDense());
    assertTrue(c.storage() != Storage.CUDA_ARRAY || withHalo.arrayHandle() != 0);
    assertArrayEquals(
        Shifts.box(neighbourhood, used, Boundary.constant(0), 0, 0, 0, all),
        withHalo.toFloatArray());
    assertArrayEquals(
        Shifts.box(
            original, c.whole(), c.boundary(), brick.x(), brick.y(), brick.z(), brick.extent()),
        brick.input().toFloatArray());
  }
}
