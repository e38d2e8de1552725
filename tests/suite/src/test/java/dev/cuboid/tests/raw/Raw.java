package dev.cuboid.tests.raw;

import static dev.cuboid.jcuda.driver.CUarray_format.CU_AD_FORMAT_FLOAT;
import static dev.cuboid.jcuda.driver.CUevent_flags.CU_EVENT_DEFAULT;
import static dev.cuboid.jcuda.driver.CUstream_flags.CU_STREAM_DEFAULT;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuArray3DCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGet;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuEventCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAlloc;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAllocHost;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamCreate;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import dev.cuboid.jcuda.driver.CUarray;
import dev.cuboid.jcuda.driver.CUdevice;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUevent;
import dev.cuboid.jcuda.driver.CUstream;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.junit.jupiter.api.function.Executable;

/** Short forms of what most tests of the raw layer do. */
public final class Raw {
  private Raw() {}

  /** Asserts an IllegalArgumentException whose message has all these parts. */
  public static void refused(Executable call, String... parts) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    for (String part : parts) {
      assertTrue(message.contains(part), message);
    }
  }

  static void awaitCollection(WeakReference<?> reference) throws InterruptedException {
    for (int waits = 0; !reference.refersTo(null); waits++) {
      assertTrue(waits < 200, "the object is still reachable");
      Thread.sleep(20);
      System.gc();
    }
  }

  public static float[] ramp(int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = i;
    }
    return values;
  }

  public static float[] poison(int length) {
    float[] values = new float[length];
    Arrays.fill(values, -1);
    return values;
  }

  public static CUdevice device0() {
    CUdevice device = new CUdevice();
    ok(cuDeviceGet(device, 0));
    return device;
  }

  public static CUstream newStream() {
    CUstream stream = new CUstream();
    ok(cuStreamCreate(stream, CU_STREAM_DEFAULT));
    return stream;
  }

  static CUevent newEvent() {
    CUevent event = new CUevent();
    ok(cuEventCreate(event, CU_EVENT_DEFAULT));
    return event;
  }

  static Pointer pinned(long bytes) {
    Pointer memory = new Pointer();
    ok(cuMemAllocHost(memory, bytes));
    return memory;
  }

  public static CUdeviceptr deviceCopy(float... values) {
    CUdeviceptr memory = new CUdeviceptr();
    ok(cuMemAlloc(memory, 4L * values.length));
    ok(cuMemcpyHtoD(memory, Pointer.to(values), 4L * values.length));
    return memory;
  }

  /** Device memory full of poison. */
  public static CUdeviceptr deviceFloats(int length) {
    return deviceCopy(poison(length));
  }

  public static float[] readFloats(CUdeviceptr memory, int length) {
    float[] values = poison(length);
    ok(cuMemcpyDtoH(Pointer.to(values), memory, 4L * length));
    return values;
  }

  public static CUarray floatArray(long width, long height, long depth, int flags) {
    CUDA_ARRAY3D_DESCRIPTOR shape = new CUDA_ARRAY3D_DESCRIPTOR();
    shape.Width = width;
    shape.Height = height;
    shape.Depth = depth;
    shape.Format = CU_AD_FORMAT_FLOAT;
    shape.NumChannels = 1;
    shape.Flags = flags;
    CUarray array = new CUarray();
    ok(cuArray3DCreate(array, shape));
    return array;
  }
}
