package dev.cuboid.tests.emulator;

import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_NOT_READY;
import static dev.cuboid.jcuda.driver.CUstreamWaitValue_flags.CU_STREAM_WAIT_VALUE_GEQ;
import static dev.cuboid.jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuEventQuery;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuEventRecord;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuEventSynchronize;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamQuery;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamWaitValue32;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamWriteValue32;
import static dev.cuboid.tests.support.ResultCodes.assertCode;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUevent;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.OwnContext;
import dev.cuboid.tests.support.TinyKernels;
import java.nio.IntBuffer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Mistakes of timing that a GPU is usually quick enough to hide. */
@EmulatorOnly
class DeferredWorkTest {
  @AutoClose private final OwnContext gpu = new OwnContext();
  private final CUstream stream = gpu.stream(CU_STREAM_NON_BLOCKING);
  private final CUdeviceptr cell = gpu.upload(1);
  private final CUdeviceptr pinned = gpu.pinned(-1);
  private final IntBuffer host = pinned.getByteBuffer().asIntBuffer();

  @Test
  void aDownloadHasNotArrivedBeforeItsStreamIsSynchronized() {
    ok(cuMemcpyDtoHAsync(pinned, cell, 4, stream));
    ok(cuStreamSynchronize(gpu.stream(0)));
    assertEquals(-1, host.get(0));

    ok(cuStreamSynchronize(stream));
    assertEquals(1, host.get(0));
  }

  @Test
  void reusingPinnedMemoryTooEarlyUploadsTheWrongValue() {
    host.put(0, 2);
    ok(cuMemcpyHtoDAsync(cell, pinned, 4, stream));
    host.put(0, 3);
    ok(cuStreamSynchronize(stream));

    assertArrayEquals(new int[] {3}, gpu.download(cell, 1));
  }

  @Test
  void aKernelOnANonBlockingStreamHasNotRunForTheLegacyStream() {
    ok(new TinyKernels().ramp(cell, 5, 1, stream));
    assertArrayEquals(new int[] {1}, gpu.download(cell, 1));

    ok(cuCtxSynchronize());
    assertArrayEquals(new int[] {5}, gpu.download(cell, 1));
  }

  @Test
  void anEventCoversOnlyTheWorkBeforeIt() {
    CUevent event = gpu.event();
    ok(cuMemsetD32Async(pinned, 2, 1, stream));
    ok(cuEventRecord(event, stream));
    ok(cuMemsetD32Async(pinned, 3, 1, stream));
    assertCode(CUDA_ERROR_NOT_READY, cuEventQuery(event));
    ok(cuEventSynchronize(event));

    assertEquals(2, host.get(0));
  }

  @Test
  @Timeout(30)
  void workThatNobodyAsksForRunsInTheEnd() throws InterruptedException {
    ok(cuMemsetD32Async(pinned, 2, 1, stream));
    while (host.get(0) == -1) {
      Thread.sleep(20);
    }

    assertEquals(2, host.get(0));
  }

  @Test
  void aStreamWaitsForAWordThatAnotherWrites() {
    ok(cuStreamWaitValue32(stream, cell, 2, CU_STREAM_WAIT_VALUE_GEQ));
    ok(cuMemcpyDtoHAsync(pinned, cell, 4, stream));
    assertCode(CUDA_ERROR_NOT_READY, cuStreamQuery(stream));
    ok(cuStreamWriteValue32(gpu.stream(0), cell, 9, 0));
    ok(cuStreamSynchronize(stream));

    assertEquals(9, host.get(0));
  }
}
