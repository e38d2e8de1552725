package dev.cuboid.tests.emulator;

import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_ECC_UNCORRECTABLE;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_UNKNOWN;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_SUCCESS;
import static dev.cuboid.jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemFree;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemsetD32;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleLoadData;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuSurfObjectCreate;
import static dev.cuboid.tests.support.ResultCodes.assertCode;
import static dev.cuboid.tests.support.ResultCodes.assertFails;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.emulator.Emulator;
import dev.cuboid.jcuda.driver.CUDA_RESOURCE_DESC;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.jcuda.driver.CUsurfObject;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.OwnContext;
import dev.cuboid.tests.support.TinyKernels;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The switch that fails one driver call, and the counters that fault and leak tests read. */
@EmulatorOnly
class FaultSwitchTest {
  @AutoClose private final OwnContext gpu = new OwnContext();

  @AfterEach
  void restoreSettings() {
    Emulator.restoreSettings();
  }

  @Test
  void onlyTheChosenCallFailsAndItDoesNothing() {
    CUdeviceptr cell = gpu.upload(0);
    long calls = Emulator.callCount();
    Emulator.failCall(2, CUDA_ERROR_ECC_UNCORRECTABLE);

    ok(cuMemsetD32(cell, 1, 1));
    assertFails(CUDA_ERROR_ECC_UNCORRECTABLE, () -> cuMemsetD32(cell, 2, 1), "told to fail");
    assertEquals(calls + 2, Emulator.callCount());
    assertArrayEquals(new int[] {1}, gpu.download(cell, 1));
    assertFalse(Emulator.cancelFailure());
  }

  @Test
  void aFailureCanBeWithdrawn() {
    Emulator.failCall(1);

    assertTrue(Emulator.cancelFailure());
    ok(cuCtxSynchronize());
  }

  @Test
  void aFailedFreeStillFrees() {
    Emulator.Resources before = Emulator.resources();
    CUdeviceptr memory = gpu.allocate(4);
    Emulator.failCall(1);

    assertCode(CUDA_ERROR_UNKNOWN, cuMemFree(memory));
    assertEquals(before, Emulator.resources());
  }

  @Test
  void nonsenseIsRefused() {
    assertThrows(IllegalArgumentException.class, () -> Emulator.failCall(0));
    assertThrows(IllegalArgumentException.class, () -> Emulator.failCall(1, CUDA_SUCCESS));
    assertThrows(IllegalArgumentException.class, () -> Emulator.failCall(1, 12345));
    assertFalse(Emulator.cancelFailure());
  }

  @Test
  void resourcesAreCountedAndEndWithTheirContext() {
    Emulator.Resources before = Emulator.resources();
    try (var other = new OwnContext()) {
      other.allocate(1024);
      other.pinned(1, 2, 3);
      other.stream(0);
      other.event();
      var resource = new CUDA_RESOURCE_DESC();
      resource.array_hArray = other.array(128, 0, 0, 0);
      ok(cuSurfObjectCreate(new CUsurfObject(), resource));
      ok(cuModuleLoadData(new CUmodule(), TinyKernels.HEADER));
      ok(cuStreamBeginCapture(other.stream(0), CU_STREAM_CAPTURE_MODE_RELAXED));

      var expected =
          new Emulator.Resources(
              before.contexts() + 1,
              before.deviceBytes() + 1024 + 512,
              before.pinnedBytes() + 12,
              before.allocations() + 1,
              before.arrays() + 1,
              before.streams() + 2,
              before.events() + 1,
              before.modules() + 1,
              before.textures() + 1,
              before.graphs() + 1);
      assertEquals(expected, Emulator.resources());
    }

    assertEquals(before, Emulator.resources());
  }
}
