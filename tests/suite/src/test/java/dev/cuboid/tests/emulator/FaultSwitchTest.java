package dev.cuboid.tests.emulator;

import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_ECC_UNCORRECTABLE;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_UNKNOWN;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_SUCCESS;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxGetId;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxPopCurrent;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxPushCurrent;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemFree;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemsetD32;
import static dev.cuboid.tests.support.ResultCodes.assertCode;
import static dev.cuboid.tests.support.ResultCodes.assertFails;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.emulator.Emulator;
import dev.cuboid.jcuda.driver.CUcontext;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.OwnContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The switch that fails one driver call. */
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
  void switchingContextsNeverFails() {
    long calls = Emulator.callCount();
    Emulator.failCall(1);

    ok(cuCtxPushCurrent(gpu.handle));
    ok(cuCtxGetId(gpu.handle, new long[1]));
    ok(cuCtxPopCurrent(new CUcontext()));
    assertEquals(calls, Emulator.callCount());
    assertTrue(Emulator.cancelFailure());
  }

  @Test
  void nonsenseIsRefused() {
    assertThrows(IllegalArgumentException.class, () -> Emulator.failCall(0));
    assertThrows(IllegalArgumentException.class, () -> Emulator.failCall(1, CUDA_SUCCESS));
    assertThrows(IllegalArgumentException.class, () -> Emulator.failCall(1, 12345));
    assertFalse(Emulator.cancelFailure());
  }
}
