package dev.cuboid.tests.support;

import static dev.cuboid.jcuda.driver.CUarray_format.CU_AD_FORMAT_FLOAT;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuArray3DCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxDestroy;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGet;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuEventCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuInit;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAlloc;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAllocHost;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.setExceptionsEnabled;
import static dev.cuboid.tests.support.ResultCodes.ok;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import dev.cuboid.jcuda.driver.CUarray;
import dev.cuboid.jcuda.driver.CUcontext;
import dev.cuboid.jcuda.driver.CUdevice;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUevent;
import dev.cuboid.jcuda.driver.CUstream;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;

/**
 * A new context, current on this thread, with result codes returned and not thrown. Closing it
 * frees all that the test made in it, even after a kernel fault.
 */
public final class OwnContext implements AutoCloseable {
  public final CUdevice device = new CUdevice();
  public final CUcontext handle = new CUcontext();

  public OwnContext() {
    this(0);
  }

  public OwnContext(int ordinal) {
    setExceptionsEnabled(false);
    ok(cuInit(0));
    ok(cuDeviceGet(device, ordinal));
    ok(cuCtxCreate(handle, 0, device));
  }

  public CUdeviceptr allocate(long bytes) {
    var memory = new CUdeviceptr();
    ok(cuMemAlloc(memory, bytes));
    return memory;
  }

  /** Pinned memory, under the one address that host and device both use for it. */
  public CUdeviceptr pinned(int... values) {
    var memory = new CUdeviceptr();
    ok(cuMemAllocHost(memory, 4L * values.length));
    memory.getByteBuffer().asIntBuffer().put(values);
    return memory;
  }

  public CUdeviceptr upload(int... values) {
    CUdeviceptr memory = allocate(4L * values.length);
    ok(cuMemcpyHtoD(memory, Pointer.to(values), 4L * values.length));
    ok(cuCtxSynchronize());
    return memory;
  }

  public int[] download(CUdeviceptr memory, int count) {
    int[] values = new int[count];
    Arrays.fill(values, 0xbad);
    ok(cuMemcpyDtoH(Pointer.to(values), memory, 4L * count));
    return values;
  }

  /** An array of floats. */
  public CUarray array(long width, long height, long depth, int flags) {
    var array = new CUarray();
    ok(cuArray3DCreate(array, floats(width, height, depth, flags)));
    return array;
  }

  public static CUDA_ARRAY3D_DESCRIPTOR floats(long width, long height, long depth, int flags) {
    var descriptor = new CUDA_ARRAY3D_DESCRIPTOR();
    descriptor.Width = width;
    descriptor.Height = height;
    descriptor.Depth = depth;
    descriptor.Format = CU_AD_FORMAT_FLOAT;
    descriptor.NumChannels = 1;
    descriptor.Flags = flags;
    return descriptor;
  }

  public CUstream stream(int flags) {
    var stream = new CUstream();
    ok(cuStreamCreate(stream, flags));
    return stream;
  }

  public CUevent event() {
    var event = new CUevent();
    ok(cuEventCreate(event, 0));
    return event;
  }

  /** Makes a call on another thread, which has this context current. */
  public int onAnotherThread(IntSupplier call) {
    return CompletableFuture.supplyAsync(
            () -> {
              ok(cuCtxSetCurrent(handle));
              return call.getAsInt();
            },
            task -> new Thread(task).start())
        .join();
  }

  @Override
  public void close() {
    ok(cuCtxDestroy(handle));
  }
}
