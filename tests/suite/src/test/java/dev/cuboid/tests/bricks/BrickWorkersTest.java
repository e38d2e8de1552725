package dev.cuboid.tests.bricks;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.RawFile;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.EmulatorOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@CuboidTest
class BrickWorkersTest {
  private static final Extent WHOLE = new Extent(10, 9, 12);
  private static final int BRICKS = 2 * 3 * 6;

  private final float[] voxels = Shifts.ramp(WHOLE);
  private final Bricks<Volume3D> bricks =
      Bricks.in3D()
          .withInput(Shifts.store(voxels, WHOLE), Halo.of(1), Boundary.REFLECT)
          .withBrickExtent(new Extent(5, 4, 2));

  @Test
  void eachWorkerSetsUpWorksAndClosesOnItsOwnThreadAtTheSameTime(Device gpu) {
    Map<Thread, List<String>> steps = new ConcurrentHashMap<>();
    CountDownLatch allBusy = new CountDownLatch(3);

    bricks
        .withWorkersPerDevice(3)
        .map(
            List.of(gpu),
            worker -> {
              steps.put(Thread.currentThread(), new ArrayList<>());
              worker.own(() -> steps.get(Thread.currentThread()).add("first closed"));
              worker.own(() -> steps.get(Thread.currentThread()).add("second closed"));
              return brick -> {
                assertEquals(3, steps.size());
                assertEquals(List.of(), steps.get(Thread.currentThread()));
                assertSame(worker.stream(), brick.stream());
                assertSame(worker.stream(), brick.input().stream());
                allBusy.countDown();
                assertTrue(allBusy.await(60, SECONDS));
              };
            });

    steps.values().forEach(own -> assertEquals(List.of("second closed", "first closed"), own));
    assertTrue(steps.keySet().stream().noneMatch(Thread::isAlive));
  }

  @Test
  void resultsCombineInTheOrderOfTheBricks(Device gpu) {
    CountDownLatch laterOnesDone = new CountDownLatch(5);

    List<Long> order =
        bricks.reduce(
            gpu,
            brick -> {
              assertTrue(brick.index() > 0 || laterOnesDone.await(60, SECONDS));
              laterOnesDone.countDown();
              return List.of(brick.index());
            },
            (a, b) -> Stream.concat(a.stream(), b.stream()).toList());

    assertEquals(LongStream.range(0, BRICKS).boxed().toList(), order);
  }

  @Test
  void progressCountsEveryBrickOnce(Device gpu) {
    List<Long> told = new ArrayList<>();
    bricks
        .withProgress(
            (done, all) -> {
              assertEquals(BRICKS, all);
              told.add(done);
            })
        .map(gpu, brick -> {});
    assertEquals(LongStream.rangeClosed(0, BRICKS).boxed().toList(), told);
  }

  @Test
  void rangesAddUpToTheWhole(Device gpu) {
    float[] output = Shifts.poison(WHOLE);
    Bricks<Volume3D> copying = bricks.withOutput(Shifts.store(output, WHOLE));

    copying.withBrickRange(7, BRICKS).map(gpu, brick -> brick.input().copyTo(brick.output()));
    assertEquals(Float.NaN, output[0]);
    copying.withBrickRange(0, 7).map(gpu, brick -> brick.input().copyTo(brick.output()));
    assertArrayEquals(voxels, output);
  }

  @Test
  void aRangeDoesNotReplaceAFile(Device gpu, @TempDir Path folder) throws IOException {
    byte[] content = {1, 2, 3, 4};
    Path path = Files.write(folder.resolve("four.raw"), content);
    BrickStore file = BrickStore.of(RawFile.of(path, new Extent(4, 1), ElementType.UINT8));
    Bricks<Volume3D> first =
        Bricks.in3D().withOutput(file).withBrickExtent(new Extent(1, 1)).withBrickRange(0, 1);

    assertRefused(() -> first.map(gpu, brick -> {}), "would be lost");
    assertArrayEquals(content, Files.readAllBytes(path));
  }

  @Test
  void narrowBricksAreReadTogetherOnlyIfTheBudgetHasRoom(Device gpu) {
    Extent whole = new Extent(5000, 6, 2);
    float[] input = Shifts.ramp(whole);
    float[] expected = Shifts.box(input, whole, Boundary.WRAP, -1, -1, -1, whole);
    Bricks<Volume3D> roomy =
        Bricks.in3D()
            .withInput(Shifts.store(input, whole), Halo.of(1), Boundary.WRAP)
            .withOutput(Shifts.store(input, whole))
            .withBrickExtent(new Extent(450, 2, 1));
    long alone = 3 * 2048L * (4 * 3 + 2);
    assertTrue(roomy.plan().deviceBytes() > alone);
    assertEquals(alone, roomy.withDeviceBudget(alone).plan().deviceBytes());
    assertEquals(3, roomy.withDeviceBudget(alone).plan().workersPerDevice());

    roomy.map(gpu, brick -> Shifts.copyFrom(brick, 0, 0, 0));

    assertArrayEquals(expected, input);
  }

  @Test
  @EmulatorOnly
  void severalDevicesShareARunInPlace(Device gpu) {
    float[] expected = Shifts.box(voxels, WHOLE, Boundary.REFLECT, 1, -1, 1, WHOLE);
    CountDownLatch allBusy = new CountDownLatch(3);
    Emulator.setDeviceCount(3);
    try (Device second = Device.open(1);
        Device third = Device.open(2)) {
      int devicesUsed =
          bricks
              .withOutput(Shifts.store(voxels, WHOLE))
              .withWorkersPerDevice(1)
              .reduce(
                  List.of(gpu, second, third),
                  worker ->
                      brick -> {
                        assertSame(worker.device(), brick.output().device());
                        allBusy.countDown();
                        assertTrue(allBusy.await(60, SECONDS));
                        Shifts.copyFrom(brick, 2, 0, 2);
                        return 1 << worker.device().ordinal();
                      },
                  (a, b) -> a | b);

      assertEquals(0b111, devicesUsed);
      assertArrayEquals(expected, voxels);
      assertEquals(0, second.allocatedMemory() + third.allocatedMemory());
    } finally {
      Emulator.restoreSettings();
    }
  }
}
