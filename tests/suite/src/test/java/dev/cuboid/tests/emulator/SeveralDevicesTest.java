package dev.cuboid.tests.emulator;

import static dev.cuboid.jcuda.driver.CUmemAccess_flags.CU_MEM_ACCESS_FLAGS_PROT_NONE;
import static dev.cuboid.jcuda.driver.CUmemAccess_flags.CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
import static dev.cuboid.jcuda.driver.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_INVALID_DEVICE;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_LAUNCH_FAILED;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxDisablePeerAccess;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxEnablePeerAccess;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGet;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGetDefaultMemPool;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDevicePrimaryCtxReset;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAlloc;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAllocAsync;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemFree;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemGetInfo;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemPoolSetAccess;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyPeer;
import static dev.cuboid.tests.support.ResultCodes.assertCode;
import static dev.cuboid.tests.support.ResultCodes.assertFails;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cuboid.emulator.Emulator;
import dev.cuboid.jcuda.driver.CUcontext;
import dev.cuboid.jcuda.driver.CUdevice;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUmemAccessDesc;
import dev.cuboid.jcuda.driver.CUmemLocation;
import dev.cuboid.jcuda.driver.CUmemoryPool;
import dev.cuboid.jcuda.driver.JCudaDriver;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.OwnContext;
import dev.cuboid.tests.support.TinyKernels;
import java.util.List;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Emulated devices each have their own memory, of a size that a test can set. */
@EmulatorOnly
class SeveralDevicesTest {
  private static final long MIB = 1 << 20;

  @AutoClose private final OwnContext first = new OwnContext();

  @BeforeEach
  void addDevices() {
    Emulator.setDeviceCount(3);
  }

  @AfterEach
  void restoreSettings() {
    Emulator.restoreSettings();
  }

  @Test
  void aDeviceRunsOutOfMemoryAloneAndRecovers() {
    Emulator.setMemorySize(4 * MIB);
    try (var second = new OwnContext(1)) {
      CUdeviceptr most = second.allocate(3 * MIB);
      IntSupplier more = () -> cuMemAlloc(new CUdeviceptr(), 2 * MIB);
      long[] free = {-1};
      long[] total = {-1};
      ok(cuMemGetInfo(free, total));
      assertArrayEquals(new long[] {MIB, 4 * MIB}, new long[] {free[0], total[0]});

      assertFails(CUDA_ERROR_OUT_OF_MEMORY, more, "2097152 bytes", "device 1", "1048576 free");
      try (var third = new OwnContext(2)) {
        ok(more.getAsInt());
      }
      ok(cuMemFree(most));
      ok(more.getAsInt());
    }
  }

  @Test
  void aKernelReachesAnotherDevicesPoolOnlyWhileThePoolAllowsIt() {
    var pool = new CUmemoryPool();
    var far = new CUdeviceptr();
    ok(cuDeviceGetDefaultMemPool(pool, first.device));
    ok(cuMemAllocAsync(far, 8, null));
    ok(cuCtxSynchronize());
    var onSecond = new CUmemLocation(CU_MEM_LOCATION_TYPE_DEVICE, 1);
    CUmemAccessDesc[] access = {new CUmemAccessDesc(onSecond, CU_MEM_ACCESS_FLAGS_PROT_READWRITE)};
    try (var second = new OwnContext(1)) {
      var kernels = new TinyKernels();
      ok(cuMemPoolSetAccess(pool, access, 1));
      ok(kernels.ramp(far, 8, 2, null));
      ok(cuCtxSynchronize());

      access[0].flags = CU_MEM_ACCESS_FLAGS_PROT_NONE;
      ok(cuMemPoolSetAccess(pool, access, 1));
      ok(kernels.ramp(far, 0, 2, null));
      assertFails(CUDA_ERROR_ILLEGAL_ADDRESS, JCudaDriver::cuCtxSynchronize, "cuMemPoolSetAccess");
    }

    assertArrayEquals(new int[] {8, 9}, first.download(far, 2));
    ok(cuMemFree(far));
  }

  @Test
  void aLastingFaultSpoilsItsDeviceUntilTheSwitchIsOff() {
    Emulator.setLastingFaults(true);
    try (var bystander = new OwnContext(1)) {
      try (var faulty = new OwnContext(1)) {
        ok(new TinyKernels().launch("trapping", 1, null));
        assertCode(CUDA_ERROR_LAUNCH_FAILED, cuCtxSynchronize());
      }
      ok(cuDevicePrimaryCtxReset(bystander.device));
      for (IntSupplier call :
          List.<IntSupplier>of(
              () -> cuMemAlloc(new CUdeviceptr(), 4),
              () -> cuCtxCreate(new CUcontext(), 0, bystander.device),
              () -> cuDevicePrimaryCtxRetain(new CUcontext(), bystander.device))) {
        assertFails(CUDA_ERROR_LAUNCH_FAILED, call, "kernel trapping");
      }
      ok(first.onAnotherThread(() -> cuMemAlloc(new CUdeviceptr(), 4)));

      Emulator.restoreSettings();
      assertArrayEquals(new int[] {7}, bystander.download(bystander.upload(7), 1));
    }
  }

  @Test
  void copiesCrossDevices() {
    CUdeviceptr from = first.upload(1, 2, 3);
    try (var second = new OwnContext(1)) {
      CUdeviceptr to = second.allocate(12);
      ok(cuMemcpyPeer(to, second.handle, from, first.handle, 12));

      assertArrayEquals(new int[] {1, 2, 3}, second.download(to, 3));
    }
  }

  @Test
  void aKernelReachesAnotherDeviceOnlyWithPeerAccess() {
    CUdeviceptr far = first.upload(-1, -1);
    try (var second = new OwnContext(1)) {
      var kernels = new TinyKernels();
      ok(cuCtxEnablePeerAccess(first.handle, 0));
      ok(kernels.ramp(far, 8, 2, null));
      ok(cuCtxSynchronize());

      ok(cuCtxDisablePeerAccess(first.handle));
      ok(kernels.ramp(far, 0, 2, null));
      assertFails(CUDA_ERROR_ILLEGAL_ADDRESS, JCudaDriver::cuCtxSynchronize, "no peer access");
    }

    assertArrayEquals(new int[] {8, 9}, first.download(far, 2));
  }

  @Test
  void anAllocationBeyond4GiBIsRightAtItsEnd() {
    long size = 5L << 30;
    CUdeviceptr last = first.allocate(size).withByteOffset(size - 8);
    ok(new TinyKernels().ramp(last, 3, 2, null));

    assertArrayEquals(new int[] {3, 4}, first.download(last, 2));
  }

  @Test
  void thereIsNoDevicePastTheCount() {
    ok(cuDeviceGet(new CUdevice(), 2));
    assertCode(CUDA_ERROR_INVALID_DEVICE, cuDeviceGet(new CUdevice(), 3));
    assertThrows(IllegalArgumentException.class, () -> Emulator.setDeviceCount(17));
  }
}
