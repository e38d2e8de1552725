package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxDestroy;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGet;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuInit;

import dev.cuboid.jcuda.driver.CUcontext;
import dev.cuboid.jcuda.driver.CUdevice;
import dev.cuboid.jcuda.driver.JCudaDriver;
import dev.cuboid.jcuda.nvrtc.JNvrtc;

/** The start and the end of a driver program: a context, and everything in it going with it. */
final class SampleContext implements AutoCloseable {
  private final CUcontext context = new CUcontext();

  SampleContext() {
    JCudaDriver.setExceptionsEnabled(true);
    JNvrtc.setExceptionsEnabled(true);
    cuInit(0);
    CUdevice device = new CUdevice();
    cuDeviceGet(device, 0);
    cuCtxCreate(context, 0, device);
  }

  @Override
  public void close() {
    cuCtxDestroy(context);
  }
}
