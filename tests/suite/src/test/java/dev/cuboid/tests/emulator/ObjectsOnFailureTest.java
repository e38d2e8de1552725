package dev.cuboid.tests.emulator;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DriverException;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.TinyKernels;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the emulator provokes and finds also reaches users of the objects. */
@EmulatorOnly
class ObjectsOnFailureTest {
  private static final float[] PIXELS = {1, 2, 3, 4, 5, 6};

  /** A second device, whose primary context no other test holds. */
  private Device gpu;

  @BeforeEach
  void open() {
    Emulator.setDeviceCount(2);
    gpu = Device.open(1);
  }

  @AfterEach
  void close() {
    gpu.close();
    Emulator.restoreSettings();
  }

  @Test
  void failingEachCallOfARoundTripLeaksNothing() {
    roundTrip();
    Emulator.Resources before = Emulator.resources();
    int failures = 0;
    for (int n = 1; ; n++) {
      Emulator.failCall(n);
      try {
        roundTrip();
      } catch (DriverException expected) {
        failures++;
      }
      assertEquals(before, Emulator.resources(), "with call " + n + " failing");
      if (Emulator.cancelFailure()) {
        break;
      }
    }

    assertTrue(failures > 0);
  }

  @Test
  void aPitchBugIsExplainedByTheNextDownload() {
    try (Array2D image = Array2D.of(gpu, PIXELS, 3, 2);
        var current = gpu.makeCurrent()) {
      ok(new TinyKernels().ramp(Interop.wrap(new CUdeviceptr(), image.address()), 0, 6, null));

      assertRefused(RuntimeException.class, image::toFloatArray, "kernel ramp", "padding");
    }
  }

  private void roundTrip() {
    try (Array2D image = Array2D.of(gpu, PIXELS, 3, 2)) {
      assertArrayEquals(PIXELS, image.toFloatArray());
    }
  }
}
