package dev.cuboid.tests.emulator;

import static dev.cuboid.jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleLoadData;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuSurfObjectCreate;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.cuboid.emulator.Emulator;
import dev.cuboid.jcuda.driver.CUDA_RESOURCE_DESC;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.jcuda.driver.CUsurfObject;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.OwnContext;
import dev.cuboid.tests.support.TinyKernels;
import org.junit.jupiter.api.Test;

/** The counters that leak tests read. */
@EmulatorOnly
class ResourceCountsTest {
  /** No two counts grow alike, so Java and Rust must agree on the number of every counter. */
  @Test
  void eachKindIsCountedApartAndEndsWithItsContext() {
    Emulator.Resources before = Emulator.resources();
    try (var gpu = new OwnContext()) {
      var resource = new CUDA_RESOURCE_DESC();
      gpu.pinned(1, 2, 3);
      repeat(2, () -> gpu.allocate(1024));
      repeat(3, () -> resource.array_hArray = gpu.array(128, 0, 0, 0));
      repeat(4, gpu::event);
      repeat(5, () -> ok(cuModuleLoadData(new CUmodule(), TinyKernels.HEADER)));
      repeat(6, () -> ok(cuSurfObjectCreate(new CUsurfObject(), resource)));
      repeat(7, () -> ok(cuStreamBeginCapture(gpu.stream(0), CU_STREAM_CAPTURE_MODE_RELAXED)));
      gpu.stream(0);

      Emulator.Resources during = Emulator.resources();
      assertEquals(1, during.contexts() - before.contexts());
      assertEquals(2, during.allocations() - before.allocations());
      assertEquals(3, during.arrays() - before.arrays());
      assertEquals(4, during.events() - before.events());
      assertEquals(5, during.modules() - before.modules());
      assertEquals(6, during.textures() - before.textures());
      assertEquals(7, during.graphs() - before.graphs());
      assertEquals(8, during.streams() - before.streams());
      assertEquals(12, during.pinnedBytes() - before.pinnedBytes());
      assertEquals(2 * 1024 + 3 * 512, during.deviceBytes() - before.deviceBytes());
      assertNotEquals(before, during);
      assertFalse(during.isEmpty());
    }

    assertEquals(before, Emulator.resources());
    assertEquals(before.hashCode(), Emulator.resources().hashCode());
  }

  private static void repeat(int times, Runnable action) {
    for (int i = 0; i < times; i++) {
      action.run();
    }
  }
}
