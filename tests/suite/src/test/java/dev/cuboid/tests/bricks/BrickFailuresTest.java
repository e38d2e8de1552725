package dev.cuboid.tests.bricks;

import static dev.cuboid.tests.support.Folders.namesIn;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.DriverException;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.RawFile;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.BrickException;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.EmulatorOnly;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** However a run ends early, its memory is freed and the old output file is as it was. */
@CuboidTest
@Timeout(120)
class BrickFailuresTest {
  private static final Extent WHOLE = new Extent(8, 8, 40);
  private static final int BRICKS = 2 * 2 * 20;
  private static final byte[] OLD = {1, 2, 3};

  @TempDir Path folder;
  private final float[] voxels = Shifts.ramp(WHOLE);
  private final AtomicInteger started = new AtomicInteger();
  private final RuntimeException cause = new IllegalStateException("out of luck");
  private Path output;
  private Bricks<Volume3D> bricks;

  @BeforeEach
  void describe() throws IOException {
    output = Files.write(folder.resolve("out.raw"), OLD);
    bricks =
        Bricks.in3D()
            .withInput(Shifts.store(voxels, WHOLE), Halo.of(1), Boundary.WRAP)
            .withOutput(file(output))
            .withBrickExtent(new Extent(4, 4, 2));
  }

  @AfterEach
  void nothingIsLeft(Device gpu) throws IOException {
    assertEquals(0, gpu.allocatedMemory() + gpu.allocatedPinnedMemory());
    assertArrayEquals(OLD, Files.readAllBytes(output));
    assertEquals(List.of("out.raw"), namesIn(folder));
  }

  @Test
  void aFailingBrickStopsTheRunAndGivesItsPosition(Device gpu) {
    for (var run : List.of(bricks, bricks.withOutput(Shifts.store(voxels, WHOLE)))) {
      started.set(0);
      BrickException failure =
          assertThrows(
              BrickException.class,
              () ->
                  run.map(
                      gpu,
                      brick -> {
                        started.incrementAndGet();
                        if (brick.index() == 13) {
                          throw cause;
                        }
                      }));

      assertSame(cause, failure.getCause());
      assertEquals(List.of(4L, 0L, 6L), List.of(failure.x(), failure.y(), failure.z()));
      assertTrue(failure.getMessage().contains("4 x 4 x 2 at 4, 0, 6"), failure.getMessage());
      assertTrue(started.get() < BRICKS * 3 / 4, started + " bricks started");
    }
  }

  @Test
  void aFailingSetUpStartsNoBrickAndClosesTheRest(Device gpu) {
    AtomicInteger setUps = new AtomicInteger();
    AtomicInteger closed = new AtomicInteger();

    assertFailsWithCause(
        () ->
            bricks.map(
                List.of(gpu),
                worker -> {
                  worker.own(closed::incrementAndGet);
                  if (setUps.incrementAndGet() == 3) {
                    throw cause;
                  }
                  return brick -> started.incrementAndGet();
                }));

    assertEquals(0, started.get());
    assertEquals(setUps.get(), closed.get());
  }

  @Test
  void aFailingCloseHookListenerOrCombinerFailsTheRun(Device gpu) {
    assertFailsWithCause(
        () ->
            bricks.map(
                List.of(gpu),
                worker -> {
                  worker.own(() -> failIf(true));
                  return brick -> {};
                }));
    assertFailsWithCause(
        () -> bricks.withProgress((done, all) -> failIf(done == 5)).map(gpu, brick -> {}));
    assertFailsWithCause(() -> bricks.reduce(gpu, brick -> false, (a, b) -> failIf(true)));
  }

  @Test
  void cancellingStartsNoMoreBricks(Device gpu) {
    Bricks<Volume3D> cancellable = bricks.withCancellation(() -> started.get() >= 10);
    assertThrows(
        CancellationException.class, () -> cancellable.map(gpu, b -> started.incrementAndGet()));
    assertTrue(started.get() < 10 + 3, started + " bricks started");
  }

  @Test
  void interruptingTheCallerCancels(Device gpu) {
    Thread caller = Thread.currentThread();
    Bricks<Volume3D> interrupting =
        bricks.withProgress(
            (done, all) -> {
              if (done == 3) {
                caller.interrupt();
              }
            });
    assertThrows(CancellationException.class, () -> interrupting.map(gpu, brick -> {}));
    assertTrue(Thread.interrupted());
  }

  @Test
  void filesThatAreMissingOrTooShortAreNamed(Device gpu) {
    Path missing = folder.resolve("no folder").resolve("x.raw");
    var unwritable =
        assertThrows(
            UncheckedIOException.class, () -> bricks.withOutput(file(missing)).map(gpu, b -> {}));
    assertInstanceOf(NoSuchFileException.class, unwritable.getCause());
    assertRefused(
        BrickException.class,
        () -> bricks.withInput(file(output)).map(gpu, b -> {}),
        "has 3 bytes");
  }

  @Test
  @EmulatorOnly
  void anyDriverCallMayFail(Device gpu) {
    Extent small = new Extent(4, 2, 3);
    float[] expected = Shifts.box(Shifts.ramp(small), small, Boundary.MIRROR, -1, -1, -1, small);
    try {
      boolean wasReached = true;
      for (int call = 1; wasReached; call++) {
        float[] data = Shifts.ramp(small);
        Emulator.failCall(call);
        try {
          Bricks.in3D()
              .withInput(Shifts.store(data, small), Halo.of(1), Boundary.MIRROR)
              .withOutput(Shifts.store(data, small))
              .withBrickExtent(new Extent(4, 2, 1))
              .withWorkersPerDevice(2)
              .map(gpu, brick -> Shifts.copyFrom(brick, 0, 0, 0));
          assertArrayEquals(expected, data, "call " + call);
        } catch (BrickException failure) {
          assertInstanceOf(DriverException.class, failure.getCause());
        } catch (DriverException failure) {
          assertTrue(failure.getMessage().contains("CUDA_ERROR"), failure.getMessage());
        }
        wasReached = !Emulator.cancelFailure();
        assertEquals(0, gpu.allocatedMemory() + gpu.allocatedPinnedMemory(), "call " + call);
      }
    } finally {
      Emulator.restoreSettings();
    }
  }

  private boolean failIf(boolean condition) {
    if (condition) {
      throw cause;
    }
    return false;
  }

  private void assertFailsWithCause(Runnable run) {
    assertSame(cause, assertThrows(RuntimeException.class, run::run));
  }

  private static BrickStore file(Path path) {
    return BrickStore.of(RawFile.of(path, WHOLE, ElementType.FLOAT32));
  }
}
