package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.jcuda.driver.CUdevice;
import dev.cuboid.jcuda.driver.JCudaDriver;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.ChildJvm;
import java.util.List;
import org.junit.jupiter.api.Test;

@CuboidTest
class LifetimeTest {
  private static final Class<IllegalStateException> GONE = IllegalStateException.class;

  @Test
  void useAfterCloseThrowsForViewsToo(Device gpu) {
    Volume3D volume = Volume3D.zeros(gpu, 2, 2, 2);
    Array2D slice = volume.slice(1);
    slice.close();
    assertEquals(0, slice.get(1, 1));

    volume.close();
    volume.close();
    assertRefused(GONE, volume::toFloatArray, "Volume3D 2 x 2 x 2", "closed");
    assertRefused(GONE, volume::address, "closed");
    assertRefused(GONE, () -> slice.fill(1), "closed");
    assertRefused(GONE, () -> slice.copy(Storage.DENSE), "closed");
    assertEquals(0, gpu.allocatedMemory());
  }

  @Test
  void objectsOutliveTheirDevice() {
    Device device = Device.open();
    try (Array2D image = Array2D.of(device, ramp(6), 3, 2)) {
      device.close();
      assertArrayEquals(ramp(6), image.toFloatArray());
      assertRefused(GONE, () -> Array2D.zeros(device, 1, 1), "Device 0 is closed");
    }
  }

  @Test
  void aResetKillsTheObjectsButNotTheLibrary() throws Exception {
    ChildJvm.run(Reset.class, List.of()).assertSucceeded();
  }

  static final class Reset {
    public static void main(String[] arguments) {
      float[] ramp = ramp(1000 * 1000);
      try (Device gpu = Device.open();
          Array2D image = Array2D.of(gpu, ramp, 1000, 1000);
          Array2D pinned = image.copy(Storage.PINNED_HOST)) {
        CUdevice device = new CUdevice();
        JCudaDriver.cuDeviceGet(device, 0);
        assertEquals(0, JCudaDriver.cuDevicePrimaryCtxReset(device));
        assertRefused(GONE, image::toFloatArray, "reset");

        try (Device again = Device.open();
            Array2D fresh = Array2D.of(again, ramp, 1000, 1000)) {
          assertRefused(GONE, pinned::toFloatArray, "reset");
          assertRefused(GONE, () -> image.copyTo(fresh), "reset");
          assertRefused(GONE, gpu::makeCurrent, "reset");
          // The new image may well have the dead one's address, which must not be freed.
          image.close();
          assertArrayEquals(ramp, fresh.toFloatArray());
        }
      }
    }
  }
}
