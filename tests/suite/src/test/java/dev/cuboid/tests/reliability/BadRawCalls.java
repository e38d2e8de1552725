package dev.cuboid.tests.reliability;

import static dev.cuboid.jcuda.driver.CUmemorytype.CU_MEMORYTYPE_DEVICE;
import static dev.cuboid.jcuda.driver.CUmemorytype.CU_MEMORYTYPE_HOST;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuArray3DCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGet;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGetName;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuLaunchKernel;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAlloc;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAllocPitch;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemGetInfo;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemHostRegister;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpy2D;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpy3D;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static dev.cuboid.jcuda.driver.JCudaDriver.setExceptionsEnabled;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.jcuda.CudaException;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY2D;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY3D;
import dev.cuboid.jcuda.driver.CUarray;
import dev.cuboid.jcuda.driver.CUdevice;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUresult;
import dev.cuboid.tests.support.OwnContext;
import dev.cuboid.tests.support.TinyKernels;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Calls of the raw layer that are wrong by construction. None may succeed, or write anything. */
final class BadRawCalls {
  private static final int HOST_BYTES = 256;
  private static final int[] ON_DEVICE = IntStream.range(1, 1 << 16).toArray();

  private static final Set<String> DOCUMENTED =
      Set.of(
          "IllegalArgumentException",
          "NullPointerException",
          "CUDA_ERROR_INVALID_VALUE",
          "CUDA_ERROR_INVALID_DEVICE",
          "CUDA_ERROR_NOT_FOUND",
          "CUDA_ERROR_OUT_OF_MEMORY");

  private final SplittableRandom random = BadCallsTest.seededRandom();
  private final OwnContext context = new OwnContext();
  private final TinyKernels kernels = new TinyKernels();
  private final CUfunction nothing = kernels.function("nothing");
  private final CUdeviceptr device = context.upload(ON_DEVICE);
  private final float[] array = new float[HOST_BYTES / Float.BYTES];
  private final CUdeviceptr pinned = context.pinned(new int[HOST_BYTES / Integer.BYTES]);

  /** The buffer that calls are given is the middle third of this one. */
  private final ByteBuffer direct = ByteBuffer.allocateDirect(3 * HOST_BYTES);

  private final List<IntSupplier> mistakes =
      List.of(
          () -> cuMemcpyDtoH(host(), device, above(HOST_BYTES)),
          () -> cuMemcpyHtoD(device, host(), above(HOST_BYTES)),
          () -> cuMemcpyDtoHAsync(host(), device, above(HOST_BYTES), null),
          () -> cuMemcpyHtoDAsync(device, host(), above(HOST_BYTES), null),
          () -> cuMemcpyDtoH(host().withByteOffset(pastHost()), device, 8),
          () -> cuMemcpyDtoH(Pointer.to(window().asReadOnlyBuffer()), device, 8),
          () -> cuMemcpyDtoH(null, device, 8),
          () -> cuMemcpyHtoD(null, host(), 8),
          () -> cuMemcpyDtoH(host(), new CUdeviceptr(), 8),
          this::copy2D,
          this::copy3D,
          () -> cuMemAlloc(new CUdeviceptr(), random.nextInt(2) * enormous()),
          () -> cuMemAllocPitch(new CUdeviceptr(), new long[1], 64, 64, 17 + random.nextInt(99)),
          () -> cuMemAllocPitch(new CUdeviceptr(), new long[0], 64, 64, 4),
          () -> cuMemGetInfo(new long[1], random.nextBoolean() ? null : new long[0]),
          () -> cuMemHostRegister(Pointer.to(array), HOST_BYTES, 0),
          () -> cuMemHostRegister(Pointer.to(window()), above(HOST_BYTES), 0),
          () ->
              cuArray3DCreate(
                  new CUarray(), OwnContext.floats(4, 4, 1 << random.nextInt(20, 31), 0)),
          () -> cuArray3DCreate(new CUarray(), OwnContext.floats(0, 4, 4, 0)),
          () -> cuDeviceGet(new CUdevice(), random.nextInt() | 1 << 10),
          () -> cuDeviceGetName(new byte[8], 9 + random.nextInt(1 << 30), context.device),
          () -> cuModuleGetFunction(new CUfunction(), kernels.module, "k" + random.nextInt()),
          () -> cuLaunchKernel(nothing, 0, 1, 1, 1, 1, 1, 0, null, null, null),
          () ->
              cuLaunchKernel(nothing, 1, 1, 1, 1025 + random.nextInt(9), 1, 1, 0, null, null, null),
          () -> cuLaunchKernel(nothing, 1, 1, 1, 1, 1, 1, 1 << 30, null, null, null),
          () -> cuLaunchKernel(null, 1, 1, 1, 1, 1, 1, 0, null, null, null));

  public static void main(String[] arguments) {
    new BadRawCalls().run(Integer.parseInt(arguments[0]));
  }

  private void run(int calls) {
    Map<String, Integer> outcomes = new TreeMap<>();
    for (int i = 0; i < calls; i++) {
      setExceptionsEnabled(random.nextBoolean());
      String outcome = outcomeOf(mistakes.get(i % mistakes.size()));
      String which = "mistake %d, call %d: %s".formatted(i % mistakes.size(), i, outcome);
      assertTrue(DOCUMENTED.contains(outcome), which);
      outcomes.merge(outcome, 1, Integer::sum);
    }
    assertArrayEquals(ON_DEVICE, context.download(device, ON_DEVICE.length));
    assertArrayEquals(new float[array.length], array);
    assertEquals(ByteBuffer.allocate(3 * HOST_BYTES), direct);
    assertEquals(ByteBuffer.allocate(HOST_BYTES), pinned.getByteBuffer());
    System.out.println(outcomes);
  }

  private static String outcomeOf(IntSupplier call) {
    try {
      return CUresult.stringFor(call.getAsInt());
    } catch (CudaException failure) {
      return CUresult.stringFor(failure.getCode());
    } catch (RuntimeException refusal) {
      return refusal.getClass().getSimpleName();
    }
  }

  /** A copy that would fill the host's memory exactly, with one field spoilt. */
  private int copy2D() {
    var copy = new CUDA_MEMCPY2D();
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = device;
    copy.srcPitch = 512;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = host();
    copy.dstPitch = 32;
    copy.WidthInBytes = 32;
    copy.Height = 8;
    switch (random.nextInt(6)) {
      case 0 -> copy.dstPitch = above(32);
      case 1 -> copy.dstPitch = random.nextInt(1, 32);
      case 2 -> copy.WidthInBytes = above(32);
      case 3 -> copy.Height = above(8);
      case 4 -> copy.dstXInBytes = above(0);
      default -> copy.dstY = above(0);
    }
    return cuMemcpy2D(copy);
  }

  private int copy3D() {
    var copy = new CUDA_MEMCPY3D();
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = device;
    copy.srcPitch = 512;
    copy.srcHeight = 64;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = host();
    copy.dstPitch = 16;
    copy.dstHeight = 4;
    copy.WidthInBytes = 16;
    copy.Height = 4;
    copy.Depth = 4;
    switch (random.nextInt(6)) {
      case 0 -> copy.dstPitch = above(16);
      case 1 -> copy.dstHeight = above(4);
      case 2 -> copy.Height = above(4);
      case 3 -> copy.Depth = above(4);
      case 4 -> copy.dstY = above(0);
      default -> copy.dstZ = above(0);
    }
    return cuMemcpy3D(copy);
  }

  private ByteBuffer window() {
    return direct.slice(HOST_BYTES, HOST_BYTES);
  }

  private Pointer host() {
    return switch (random.nextInt(3)) {
      case 0 -> Pointer.to(array);
      case 1 -> Pointer.to(window());
      default -> pinned;
    };
  }

  private long pastHost() {
    return random.nextBoolean() ? above(HOST_BYTES - 8) : -1L - random.nextInt(HOST_BYTES);
  }

  /** A {@code size_t} over the limit: just over, or so far that products and sums overflow. */
  private long above(long limit) {
    return random.nextBoolean() ? limit + 1 + random.nextInt(40) : enormous();
  }

  private long enormous() {
    return switch (random.nextInt(3)) {
      case 0 -> 1L << random.nextInt(44, 64);
      case 1 -> Long.MAX_VALUE - random.nextInt(40);
      default -> -1L - random.nextInt(40);
    };
  }
}
