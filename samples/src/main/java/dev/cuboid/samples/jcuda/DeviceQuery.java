package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGet;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGetAttribute;
import static dev.cuboid.jcuda.runtime.JCuda.cudaGetDeviceCount;
import static dev.cuboid.jcuda.runtime.JCuda.cudaGetDeviceProperties;

import dev.cuboid.jcuda.driver.CUdevice;
import dev.cuboid.jcuda.driver.JCudaDriver;
import dev.cuboid.jcuda.runtime.JCuda;
import dev.cuboid.jcuda.runtime.cudaDeviceProp;
import java.util.Arrays;

/** Lists the devices through the runtime API, and asks the driver API for a second opinion. */
public final class DeviceQuery {
  private DeviceQuery() {}

  public static void main(String[] arguments) {
    JCuda.setExceptionsEnabled(true);
    JCudaDriver.setExceptionsEnabled(true);
    int[] count = new int[1];
    cudaGetDeviceCount(count);
    for (int ordinal = 0; ordinal < count[0]; ordinal++) {
      cudaDeviceProp properties = new cudaDeviceProp();
      cudaGetDeviceProperties(properties, ordinal);
      System.out.printf(
          "%d: %s, compute capability %d.%d, %d multiprocessors, %d MiB, 3D textures up to %s%n",
          ordinal,
          properties.getName(),
          properties.major,
          properties.minor,
          properties.multiProcessorCount,
          properties.totalGlobalMem >> 20,
          Arrays.toString(properties.maxTexture3D));

      CUdevice device = new CUdevice();
      cuDeviceGet(device, ordinal);
      int[] multiprocessors = new int[1];
      cuDeviceGetAttribute(multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
      Floats.check(
          "multiprocessors", new float[] {multiprocessors[0]}, properties.multiProcessorCount);
    }
  }
}
