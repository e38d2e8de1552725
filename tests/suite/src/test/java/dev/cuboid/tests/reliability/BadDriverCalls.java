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
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;

/** Mistakes with the driver API. */
final class BadDriverCalls extends RawMistakes {
  private static final Set<String> DOCUMENTED =
      Set.of(
          "CUDA_ERROR_INVALID_VALUE",
          "CUDA_ERROR_INVALID_DEVICE",
          "CUDA_ERROR_NOT_FOUND",
          "CUDA_ERROR_OUT_OF_MEMORY");

  private final TinyKernels kernels = new TinyKernels();
  private final CUfunction nothing = kernels.function("nothing");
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
    BadDriverCalls calls = new BadDriverCalls();
    calls.assertRefusals(
        calls.mistakes, Integer.parseInt(arguments[0]), CUresult::stringFor, DOCUMENTED);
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
}
