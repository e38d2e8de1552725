package dev.cuboid.tests.ops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cuboid.Array2D;
import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.ops.Ops;
import dev.cuboid.tests.support.EmulatorOnly;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@CuboidTest
class AttachmentTest {
  @Test
  void eachDeviceHasItsOwnAndClosesIt(Device gpu) {
    Function<Device, Array2D> create = device -> Array2D.zeros(device, 1, 1);
    Device other = Device.open();
    Array2D attached = other.attachment(Array2D.class, create);
    assertSame(attached, other.attachment(Array2D.class, create));
    assertNotSame(attached, gpu.attachment(Array2D.class, create));
    other.close();
    assertThrows(IllegalStateException.class, attached::toFloatArray);
    assertThrows(IllegalStateException.class, () -> other.attachment(Array2D.class, create));
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aFactoryMayWaitForThreadsThatUseOtherAttachmentsAndRunsOnce(Device gpu) {
    AtomicInteger runs = new AtomicInteger();
    Executor newThread = task -> new Thread(task).start();
    Function<Device, String> create =
        device -> {
          runs.incrementAndGet();
          return "made "
              + CompletableFuture.supplyAsync(
                      () -> device.attachment(Long.class, d -> 7L), newThread)
                  .join();
        };
    List<CompletableFuture<String>> askers =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> gpu.attachment(String.class, create), newThread))
            .limit(8)
            .toList();
    askers.forEach(asker -> assertEquals("made 7", asker.join()));
    assertEquals(1, runs.get());
  }

  @Test
  @EmulatorOnly
  void operationsLoadTheirKernelsOnce(Device gpu) {
    try (Array2D image = Array2D.zeros(gpu, 3, 3)) {
      Runnable work =
          () -> {
            Ops.gaussian(image, image, 1, Boundary.WRAP);
            assertEquals(0, Ops.sum(image));
          };
      work.run();
      Emulator.Resources afterFirstUse = Emulator.resources();
      work.run();
      assertEquals(afterFirstUse, Emulator.resources());
    }
  }
}
