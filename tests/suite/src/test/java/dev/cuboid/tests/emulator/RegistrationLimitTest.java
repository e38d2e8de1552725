package dev.cuboid.tests.emulator;

import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_NOT_SUPPORTED;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemHostRegister;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemHostUnregister;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static dev.cuboid.tests.support.ResultCodes.assertFails;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.emulator.Emulator;
import dev.cuboid.internal.natives.EmulatorControl;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.tests.support.ChildJvm;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.OwnContext;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The switch that limits {@code cuMemHostRegister}. */
@EmulatorOnly
class RegistrationLimitTest {
  @Test
  void registrationsBeyondTheLimitAreRefusedAndCounted() throws Exception {
    ChildJvm.run(Limits.class, List.of()).assertSucceeded();
  }

  /** In a JVM of its own, since what other tests have registered would count against the limit. */
  static final class Limits {
    public static void main(String[] arguments) {
      Pointer first = Pointer.to(ByteBuffer.allocateDirect(100));
      Pointer second = Pointer.to(ByteBuffer.allocateDirect(100));
      try (var gpu = new OwnContext()) {
        Emulator.setRegistrationLimit(0);
        assertFails(CUDA_ERROR_NOT_SUPPORTED, () -> cuMemHostRegister(first, 1, 0), "limit is 0");
        gpu.pinned(new int[1000]);

        Emulator.setRegistrationLimit(150);
        ok(cuMemHostRegister(first, 100, 0));
        assertFails(
            CUDA_ERROR_OUT_OF_MEMORY, () -> cuMemHostRegister(second, 51, 0), "beside 100", "150");
        ok(cuMemHostRegister(second, 50, 0));
        ok(cuMemHostUnregister(second));

        Emulator.restoreSettings();
        ok(cuMemHostRegister(second, 100, 0));
        assertEquals(2, EmulatorControl.REFUSED_REGISTRATIONS.get());
      }
    }
  }

  @Test
  void aNegativeLimitIsRefused() {
    assertRefused(() -> Emulator.setRegistrationLimit(-1), "registration limit is -1");
  }
}
