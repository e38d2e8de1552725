package dev.cuboid.tests.reliability;

import static dev.cuboid.jcuda.runtime.JCuda.cudaCreateChannelDesc;
import static dev.cuboid.jcuda.runtime.JCuda.cudaGetDeviceProperties;
import static dev.cuboid.jcuda.runtime.JCuda.cudaHostRegister;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMalloc;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMalloc3D;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMalloc3DArray;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMallocArray;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMallocPitch;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMemGetInfo;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMemcpy;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMemcpy2D;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMemcpy2DFromArray;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMemcpy2DToArray;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMemcpy3D;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMemcpyAsync;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMemcpyFromArray;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMemset;
import static dev.cuboid.jcuda.runtime.JCuda.cudaSetDevice;
import static dev.cuboid.jcuda.runtime.JCuda.cudaSetValidDevices;
import static dev.cuboid.jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindFloat;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToHost;
import static dev.cuboid.tests.support.ResultCodes.ok;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.runtime.cudaArray;
import dev.cuboid.jcuda.runtime.cudaChannelFormatDesc;
import dev.cuboid.jcuda.runtime.cudaDeviceProp;
import dev.cuboid.jcuda.runtime.cudaError;
import dev.cuboid.jcuda.runtime.cudaExtent;
import dev.cuboid.jcuda.runtime.cudaMemcpy3DParms;
import dev.cuboid.jcuda.runtime.cudaPitchedPtr;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;

/** Mistakes with the runtime API. */
final class BadRuntimeCalls extends RawMistakes {
  private static final int UP = cudaMemcpyHostToDevice;
  private static final int DOWN = cudaMemcpyDeviceToHost;

  private static final Set<String> DOCUMENTED =
      Set.of(
          "cudaErrorInvalidChannelDescriptor",
          "cudaErrorInvalidDevice",
          "cudaErrorInvalidMemcpyDirection",
          "cudaErrorInvalidPitchValue",
          "cudaErrorInvalidResourceHandle",
          "cudaErrorInvalidValue",
          "cudaErrorMemoryAllocation");

  private final cudaChannelFormatDesc floats = format(32);

  /** As large as the host's memory: 8 rows of 32 bytes. */
  private final cudaArray image = new cudaArray();

  private final List<IntSupplier> mistakes =
      List.of(
          () -> cudaMemcpy(host(), device, above(HOST_BYTES), DOWN),
          () -> cudaMemcpy(device, host(), above(HOST_BYTES), UP),
          () -> cudaMemcpy(host(), device, above(HOST_BYTES), cudaMemcpyDefault),
          () -> cudaMemcpy(host(), host(), above(HOST_BYTES), cudaMemcpyHostToHost),
          () -> cudaMemcpyAsync(host(), device, above(HOST_BYTES), DOWN, null),
          () -> cudaMemcpy(host().withByteOffset(pastHost()), device, 8, DOWN),
          () -> cudaMemcpy(Pointer.to(window().asReadOnlyBuffer()), device, 8, DOWN),
          () -> cudaMemcpy(Pointer.to(array), device, 8, UP),
          () -> cudaMemcpy(host(), device, 8, 5 + random.nextInt(99)),
          () -> cudaMemcpy(null, device, 8, DOWN),
          () -> cudaMemcpy(host(), new Pointer(), 8, DOWN),
          () -> cudaMemcpy2D(host(), above(32), device, 512, 32, 8, DOWN),
          () -> cudaMemcpy2D(host(), random.nextInt(32), device, 512, 32, 8, DOWN),
          () -> cudaMemcpy2D(host(), 32, device, 512, 32, above(8), DOWN),
          () -> cudaMemcpy2DFromArray(host(), above(32), image, 0, 0, 32, 8, DOWN),
          () -> cudaMemcpy2DFromArray(host(), 32, new cudaArray(), 0, 0, 32, 8, DOWN),
          () -> cudaMemcpy2DToArray(image, 0, 0, host(), 32, above(32), 8, UP),
          () -> cudaMemcpy2DToArray(image, 0, 0, host(), 32, 32, 8, DOWN),
          () -> cudaMemcpyFromArray(host(), image, 0, 0, above(HOST_BYTES), DOWN),
          this::copy3D,
          () -> cudaMemset(Pointer.to(array), 1, 8),
          () -> cudaMalloc(new Pointer(), enormous()),
          () -> cudaMalloc(null, 8),
          () -> cudaMallocPitch(new Pointer(), new long[0], 64, 64),
          () -> cudaMalloc3D(new cudaPitchedPtr(), new cudaExtent(64, enormous(), enormous())),
          () -> cudaMallocArray(new cudaArray(), format(33 + random.nextInt(9)), 8, 8),
          () -> cudaMallocArray(new cudaArray(), null, 8, 8),
          () -> cudaMalloc3DArray(new cudaArray(), floats, new cudaExtent(0, 8, 8)),
          () -> cudaHostRegister(Pointer.to(array), HOST_BYTES, 0),
          () -> cudaHostRegister(Pointer.to(window()), above(HOST_BYTES), 0),
          () -> cudaMemGetInfo(new long[1], new long[0]),
          () -> cudaSetDevice(absentDevice()),
          () -> cudaSetValidDevices(new int[1], 2 + random.nextInt(1 << 30)),
          () -> cudaGetDeviceProperties(new cudaDeviceProp(), absentDevice()));

  public static void main(String[] arguments) {
    BadRuntimeCalls calls = new BadRuntimeCalls();
    ok(cudaMallocArray(calls.image, calls.floats, 8, 8));
    calls.assertRefusals(
        calls.mistakes, Integer.parseInt(arguments[0]), cudaError::stringFor, DOCUMENTED);
  }

  /** A copy that would fill the host's memory exactly, with one field spoilt. */
  private int copy3D() {
    var copy = new cudaMemcpy3DParms();
    copy.srcPtr = pitched(device, 512, 64);
    copy.dstPtr = pitched(host(), 16, 4);
    copy.extent = new cudaExtent(16, 4, 4);
    copy.kind = DOWN;
    switch (random.nextInt(7)) {
      case 0 -> copy.dstPtr.pitch = above(16);
      case 1 -> copy.dstPtr.ysize = above(4);
      case 2 -> copy.extent.width = above(16);
      case 3 -> copy.extent.depth = above(4);
      case 4 -> copy.dstPos.x = above(0);
      case 5 -> copy.dstPos.z = above(0);
      default -> copy.dstArray = image;
    }
    return cudaMemcpy3D(copy);
  }

  private static cudaPitchedPtr pitched(Pointer start, long pitch, long rows) {
    var memory = new cudaPitchedPtr();
    memory.ptr = start;
    memory.pitch = pitch;
    memory.xsize = pitch;
    memory.ysize = rows;
    return memory;
  }

  private static cudaChannelFormatDesc format(int bits) {
    return cudaCreateChannelDesc(bits, 0, 0, 0, cudaChannelFormatKindFloat);
  }

  private int absentDevice() {
    return random.nextInt() | 1 << 10;
  }
}
