package dev.cuboid.tests.bricks;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.BrickException;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.BrokenData;
import dev.cuboid.tests.support.EmulatorOnly;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Bricks of 2 MiB and more, which the workers of a device keep in shared allocations. */
@CuboidTest
class SharedAllocationsTest {
  private static final Extent VOLUME = new Extent(250, 64, 100);
  private static final Extent BRICK = new Extent(250, 64, 33);

  @Test
  void workersKeepOutOfEachOthersVolumes(Device gpu) {
    assertShifts(Bricks.in3D(), VOLUME, BRICK, List.of(gpu), 3);
  }

  @Test
  void workersKeepOutOfEachOthersImages(Device gpu) {
    assertShifts(Bricks.in2D(), new Extent(1000, 1700), new Extent(1000, 520), List.of(gpu), 3);
  }

  @Test
  @EmulatorOnly
  void devicesMayHaveUnequalNumbersOfWorkers(Device gpu) {
    Emulator.setDeviceCount(2);
    try (Device second = Device.open(1)) {
      Extent threeBricks = new Extent(250, 64, 99);
      assertShifts(Bricks.in3D(), threeBricks, BRICK, List.of(gpu, second), 3);
    } finally {
      Emulator.restoreSettings();
    }
  }

  @Test
  @EmulatorOnly
  void threeWorkersTakeOneAllocation(Device gpu) {
    gpu.releaseCachedMemory();
    long before = Emulator.resources().allocations();
    long during = reading().reduce(gpu, brick -> Emulator.resources().allocations(), Math::max);
    assertEquals(1, during - before);
  }

  @Test
  void aFailedCopyOfOneWorkerDoesNotDisturbTheOthers(Device gpu) {
    CountDownLatch hasFailed = new CountDownLatch(1);
    CountDownLatch othersHaveRead = new CountDownLatch(2);
    reading()
        .map(
            gpu,
            brick -> {
              if (brick.index() == 0) {
                var upload =
                    brick
                        .input()
                        .region(0, 0, 0, new Extent(3, 1, 2))
                        .uploadAsync(BrokenData.floats(3, 2));
                while (!upload.isDone()) {
                  Thread.onSpinWait();
                }
                hasFailed.countDown();
                assertTrue(othersHaveRead.await(60, SECONDS));
                assertRefused(
                    NullPointerException.class, brick.stream()::synchronize, "set to null");
              } else {
                assertTrue(hasFailed.await(60, SECONDS));
                try {
                  assertEquals(1 + 250 * 64 * (int) brick.z(), brick.input().toFloatArray()[0]);
                } finally {
                  othersHaveRead.countDown();
                }
              }
            });
  }

  private static Bricks<Volume3D> reading() {
    return Bricks.in3D()
        .withInput(Shifts.store(Shifts.ramp(VOLUME), VOLUME))
        .withBrickExtent(BRICK);
  }

  @Test
  void aFailedRunFreesAndClosesItsBricks(Device gpu) {
    AtomicReference<Grid> kept = new AtomicReference<>();
    Bricks<Volume3D> bricks = reading();

    assertThrows(
        BrickException.class,
        () ->
            bricks.map(
                gpu,
                brick -> {
                  kept.set(brick.input());
                  throw new ArithmeticException();
                }));

    assertEquals(0, gpu.allocatedMemory());
    assertRefused(IllegalStateException.class, () -> kept.get().fill(1), "closed");
  }

  /** No worker goes on before all hold a brick and its result, so any overlap would show. */
  private static void assertShifts(
      Bricks<?> kind, Extent whole, Extent brickExtent, List<Device> devices, int workers) {
    float[] input = Shifts.ramp(whole);
    float[] output = Shifts.poison(whole);
    Bricks<?> bricks =
        kind.withInput(Shifts.store(input, whole), new Halo(1, 1, 0), Boundary.WRAP)
            .withOutput(Shifts.store(output, whole))
            .withBrickExtent(brickExtent);
    CountDownLatch allHaveRead = new CountDownLatch(workers);
    CountDownLatch allHaveWritten = new CountDownLatch(workers);

    long mostHeld =
        bricks.reduce(
            devices,
            worker ->
                brick -> {
                  Grid in = brick.inputWithHalo();
                  assertEquals(in.pitch() * (brickExtent.height() + 2), in.slicePitch());
                  allHaveRead.countDown();
                  assertTrue(allHaveRead.await(60, SECONDS));
                  Shifts.copyFrom(brick, 2, 0, 0);
                  brick.stream().synchronize();
                  allHaveWritten.countDown();
                  assertTrue(allHaveWritten.await(60, SECONDS));
                  return devices.stream().mapToLong(Device::allocatedMemory).sum();
                },
            Math::max);

    assertArrayEquals(Shifts.box(input, whole, Boundary.WRAP, 1, -1, 0, whole), output);
    assertEquals(
        bricks.plan().deviceBytes() / bricks.plan().workersPerDevice() * workers, mostHeld);
    assertEquals(0, devices.stream().mapToLong(Device::allocatedMemory).sum());
  }
}
