package dev.cuboid.tests.bricks;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.ops.Ops;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The user's code may wait for other threads of a run, since no lock is held around it. */
@CuboidTest
@Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
class BrickLocksTest {
  private static final int SLICES = 40;
  private static final Extent WHOLE = new Extent(3, 2, SLICES);
  private static final int PATIENCE_SECONDS = 20;

  private final BrickStore ramp = Shifts.store(Shifts.ramp(WHOLE), WHOLE);
  private final Bricks<Volume3D> slices =
      Bricks.in3D().withBrickExtent(new Extent(3, 2, 1)).withWorkersPerDevice(2);

  private record Total(double value) {}

  @Test
  void anAttachmentsFactoryMayRunBricksThatUseOperations(Device gpu) {
    Total total =
        gpu.attachment(
            Total.class,
            device ->
                new Total(
                    slices
                        .withInput(ramp)
                        .reduce(device, brick -> Ops.sum(brick.input()), Double::sum)));

    assertEquals(240 * 241 / 2.0, total.value());
  }

  @ParameterizedTest
  @ValueSource(strings = {"listener", "combiner", "cancellation"})
  void theOtherWorkerGoesOnWhileACallbackWaits(String waiter, Device gpu) {
    AtomicBoolean hasWaited = new AtomicBoolean();
    CountDownLatch isWaiting = new CountDownLatch(1);
    CountDownLatch laterBricks = new CountDownLatch(2);
    Runnable waitOnce =
        () -> {
          if (!hasWaited.getAndSet(true)) {
            isWaiting.countDown();
            await(laterBricks);
          }
        };

    int count =
        slices
            .withInput(ramp)
            .withProgress((done, all) -> runIf(done > 0 && waiter.equals("listener"), waitOnce))
            .withCancellation(() -> runIf(waiter.equals("cancellation"), waitOnce))
            .reduce(
                gpu,
                brick -> {
                  // Or else one worker could use up its lead before the callback is reached.
                  if (brick.index() >= 2) {
                    await(isWaiting);
                    laterBricks.countDown();
                  }
                  return 1;
                },
                (a, b) -> {
                  runIf(waiter.equals("combiner"), waitOnce);
                  return a + b;
                });

    assertEquals(SLICES, count);
    assertEquals(0, laterBricks.getCount());
  }

  /** A store over a stream of bytes does that. */
  @Test
  void aStoreMayMakeEachReadWaitForTheOneBefore(Device gpu) {
    List<CountDownLatch> isRead =
        Stream.generate(() -> new CountDownLatch(1)).limit(SLICES).toList();
    BrickStore sequential =
        new ForwardingStore(ramp) {
          @Override
          public void read(Grid target, long x, long y, long z) throws IOException {
            runIf(z > 0, () -> await(isRead.get((int) z - 1)));
            super.read(target, x, y, z);
            isRead.get((int) z).countDown();
          }
        };
    float[] copy = Shifts.poison(WHOLE);

    slices
        .withInput(ramp)
        .withInput(sequential)
        .withOutput(Shifts.store(copy, WHOLE))
        .withWorkersPerDevice(8)
        .map(gpu, brick -> brick.input(1).copyTo(brick.output()));

    assertArrayEquals(Shifts.ramp(WHOLE), copy);
  }

  private static boolean runIf(boolean condition, Runnable action) {
    if (condition) {
      action.run();
    }
    return false;
  }

  private static void await(CountDownLatch latch) {
    try {
      assertTrue(latch.await(PATIENCE_SECONDS, SECONDS), "the other threads are held up");
    } catch (InterruptedException interruption) {
      throw new AssertionError(interruption);
    }
  }
}
