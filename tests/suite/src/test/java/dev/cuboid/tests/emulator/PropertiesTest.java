package dev.cuboid.tests.emulator;

import static dev.cuboid.jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static dev.cuboid.jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static dev.cuboid.jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGet;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGetAttribute;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceTotalMem;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuInit;
import static dev.cuboid.jcuda.driver.JCudaDriver.setExceptionsEnabled;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.jcuda.driver.CUdevice;
import dev.cuboid.tests.support.ChildJvm;
import dev.cuboid.tests.support.EmulatorOnly;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The {@code cuboid.emulator.*} properties take effect before the first driver call. */
@EmulatorOnly
class PropertiesTest {
  @Test
  void devicesAndMemory() throws Exception {
    assertPrints("4 devices of 67108864 bytes", "devices=4", "memoryMiB=64");
  }

  @Test
  void theCapabilityBringsItsOwnLimits() throws Exception {
    assertPrints("capability 9.0 with 227 KiB");
    assertPrints("capability 7.5 with 64 KiB", "capability=7.5");
  }

  @Test
  void noDevice() throws Exception {
    assertPrints("CUDA_ERROR_NO_DEVICE", "devices=0");
  }

  @Test
  void theFailingCall() throws Exception {
    assertPrints("told to fail this call of cuDeviceGetCount", "failCall=2");
  }

  @Test
  void aBadValueIsNamed() throws Exception {
    assertPrints("cuboid.emulator.checkPadding is \"off\"", "checkPadding=off");
    assertPrints("races is \"true\", but must be one of [warn, fail, off]", "races=true");
  }

  private static void assertPrints(String expected, String... settings) throws Exception {
    List<String> options = Stream.of(settings).map(it -> "-Dcuboid.emulator." + it).toList();
    String output = ChildJvm.run(Describe.class, options).output();
    assertTrue(output.contains(expected), output);
  }

  static final class Describe {
    public static void main(String[] arguments) {
      int[] count = {-1};
      long[] bytes = {-1};
      var device = new CUdevice();
      setExceptionsEnabled(true);
      cuInit(0);
      cuDeviceGetCount(count);
      cuDeviceGet(device, 0);
      cuDeviceTotalMem(bytes, device);
      System.out.println(count[0] + " devices of " + bytes[0] + " bytes");
      int[] major = {-1};
      int[] minor = {-1};
      int[] shared = {-1};
      cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
      cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
      cuDeviceGetAttribute(shared, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device);
      System.out.printf("capability %d.%d with %d KiB%n", major[0], minor[0], shared[0] >> 10);
    }
  }
}
