package dev.cuboid.tests.reliability;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DriverException;
import dev.cuboid.GridBuilder;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.ops.Ops;
import dev.cuboid.tests.support.ChildJvm;
import dev.cuboid.tests.support.EmulatorOnly;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each check has a JVM of its own, where no other test's objects count. */
class AccountingTest {
  @Test
  void countsWhatObjectsHoldWithTheirPadding() throws Exception {
    ChildJvm.run(Counting.class, List.of()).assertSucceeded();
  }

  @Test
  @EmulatorOnly
  void countsEachDeviceApart() throws Exception {
    ChildJvm.run(TwoDevices.class, List.of()).assertSucceeded();
  }

  @Test
  void aLeakIsFreedAndReportedWithItsSiteOnRequest() throws Exception {
    String plain = ChildJvm.run(Leaking.class, List.of()).assertSucceeded();
    assertTrue(plain.matches("(?s).*never closed: .*7 x 5.*trackAllocations=true.*"), plain);

    String tracked =
        ChildJvm.run(Leaking.class, List.of("-Dcuboid.trackAllocations=true")).assertSucceeded();
    String site = "7 x 5[^\n]*created\n\tat [^\n]*Leaking.main";
    assertTrue(
        tracked.matches("(?s).*open: .*" + site + ".*never closed: .*" + site + ".*"), tracked);
  }

  @Test
  void runningOutOfMemoryReclaimsLeaksAndThenGivesTheNumbers() throws Exception {
    ChildJvm.run(Exhausting.class, List.of("-Dcuboid.emulator.memoryMiB=100")).assertSucceeded();
  }

  static final class Counting {
    private Counting() {}

    public static void main(String[] arguments) {
      try (Device gpu = Device.open();
          Device again = Device.open()) {
        GridBuilder<Volume3D> builder = Volume3D.builder(gpu, 5, 3, 2);
        try (Volume3D pitched = builder.build();
            Volume3D dense = builder.withStorage(Storage.DENSE).build();
            Volume3D array = builder.withStorage(Storage.CUDA_ARRAY).build();
            Volume3D pinned = builder.withStorage(Storage.PINNED_HOST).build()) {
          pitched.region(0, 0, 0, 1, 1, 1).close();
          assertEquals(6 * pitched.pitch() + 120 + 120, again.allocatedMemory());
          assertEquals(120, again.allocatedPinnedMemory());
          assertEquals(2 + 4, gpu.openObjects().size());
        }
        assertEquals(0, gpu.allocatedMemory() + gpu.allocatedPinnedMemory());
        assertEquals(List.of("Device 0", "Device 0"), gpu.openObjects());
        try (Volume3D volume = builder.build()) {
          assertEquals(0, Ops.sum(volume));
        }
        assertEquals(List.of("Device 0", "Device 0"), gpu.openObjects());
      }
    }
  }

  static final class TwoDevices {
    private TwoDevices() {}

    public static void main(String[] arguments) {
      Emulator.setDeviceCount(2);
      try (Device first = Device.open(0);
          Device second = Device.open(1);
          Array2D image = Array2D.builder(second, 3, 2).withStorage(Storage.DENSE).build()) {
        assertEquals(0, first.allocatedMemory());
        assertEquals(24, second.allocatedMemory());
      }
    }
  }

  static final class Leaking {
    private Leaking() {}

    public static void main(String[] arguments) throws InterruptedException {
      try (Device gpu = Device.open()) {
        Array2D[] holder = {Array2D.zeros(gpu, 7, 5)};
        System.err.println("open: " + gpu.openObjects());
        holder[0] = null;
        while (gpu.allocatedMemory() > 0) {
          System.gc();
          Thread.sleep(10);
        }
      }
    }
  }

  static final class Exhausting {
    private Exhausting() {}

    public static void main(String[] arguments) {
      try (Device gpu = Device.open()) {
        int mebibytes = (int) ((gpu.freeMemory() * 6 / 10) >> 20);
        long bytes = (long) mebibytes << 20;
        GridBuilder<Volume3D> overHalf =
            Volume3D.builder(gpu, 512, 512, mebibytes).withStorage(Storage.DENSE).uninitialized();
        for (int i = 0; i < 5; i++) {
          assertEquals(mebibytes, overHalf.build().depth());
        }
        try (Volume3D held = overHalf.build()) {
          DriverException full = assertThrows(DriverException.class, overHalf::build);
          assertEquals("CUDA_ERROR_OUT_OF_MEMORY", full.codeName());
          String numbers = ".* needs %d bytes.* has [0-9]+ free.* hold %d on it.*";
          assertTrue(full.getMessage().matches(numbers.formatted(bytes, bytes)), full.getMessage());
          held.set(1, 2, 3, 4);
          assertEquals(4, held.get(1, 2, 3));
        }
        overHalf.build().close();
        assertEquals(0, gpu.allocatedMemory());
      }
    }
  }
}
