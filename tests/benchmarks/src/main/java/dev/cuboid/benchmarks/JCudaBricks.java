package dev.cuboid.benchmarks;

import dev.cuboid.Extent;
import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.nvrtc.CudaCompiler;
import dev.cuboid.internal.nvrtc.Source;
import java.util.Arrays;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmemorytype;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** The 7-point stencil on a cube, as the plain loop over bricks that a JCuda user writes. */
final class JCudaBricks implements AutoCloseable {
  private static final String SOURCE =
      """
      extern "C" __global__ void stencil(const float* in, float* out, int n, int w, int h, int d) {
        int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, z = blockIdx.z;
        if (x >= w) return;
        int i = x + n * (y + n * z);
        out[i] = in[i] + in[i - (x > 0)] + in[i + (x < w - 1)]
            + in[i - n * (y > 0)] + in[i + n * (y < h - 1)]
            + in[i - n * n * (z > 0)] + in[i + n * n * (z < d - 1)];
      }\
      """;
  private static final int BLOCK = 160;

  private final int side;
  private final int brickSide;
  private final int bufferSide;
  private final CUmodule module = new CUmodule();
  private final CUfunction stencil = new CUfunction();
  private final CUdeviceptr in = new CUdeviceptr();
  private final CUdeviceptr out = new CUdeviceptr();

  JCudaBricks(int side, int brickSide, int capability) {
    this.side = side;
    this.brickSide = brickSide;
    bufferSide = brickSide + 2;
    JCudaDriver.setExceptionsEnabled(true);
    Architecture device = Architecture.ofDevice(capability / 10, capability % 10);
    byte[] image = CudaCompiler.compile(Source.of("stencil.cu", SOURCE), device).image();
    JCudaDriver.cuModuleLoadData(module, Arrays.copyOf(image, image.length + 1));
    JCudaDriver.cuModuleGetFunction(stencil, module, "stencil");
    long bytes = (long) bufferSide * bufferSide * bufferSide * Sizeof.FLOAT;
    JCudaDriver.cuMemAlloc(in, bytes);
    JCudaDriver.cuMemAlloc(out, bytes);
  }

  void run(float[] input, float[] output) {
    for (int z = 0; z < side; z += brickSide) {
      for (int y = 0; y < side; y += brickSide) {
        for (int x = 0; x < side; x += brickSide) {
          runBrick(input, output, x, y, z);
        }
      }
    }
  }

  private void runBrick(float[] input, float[] output, int x, int y, int z) {
    Extent loaded = new Extent(loadedSide(x), loadedSide(y), loadedSide(z));
    CUDA_MEMCPY3D up = newCopy(loaded, side, bufferSide);
    up.srcMemoryType = CUmemorytype.CU_MEMORYTYPE_HOST;
    up.srcHost = Pointer.to(input);
    up.srcXInBytes = (long) loadedStart(x) * Sizeof.FLOAT;
    up.srcY = loadedStart(y);
    up.srcZ = loadedStart(z);
    up.dstMemoryType = CUmemorytype.CU_MEMORYTYPE_DEVICE;
    up.dstDevice = in;
    JCudaDriver.cuMemcpy3D(up);

    Pointer arguments =
        Pointer.to(
            Pointer.to(in),
            Pointer.to(out),
            Pointer.to(new int[] {bufferSide}),
            Pointer.to(new int[] {loaded.width()}),
            Pointer.to(new int[] {loaded.height()}),
            Pointer.to(new int[] {loaded.depth()}));
    int blocks = (loaded.width() + BLOCK - 1) / BLOCK;
    JCudaDriver.cuLaunchKernel(
        stencil, blocks, loaded.height(), loaded.depth(), BLOCK, 1, 1, 0, null, arguments, null);

    Extent interior = new Extent(interiorSide(x), interiorSide(y), interiorSide(z));
    CUDA_MEMCPY3D down = newCopy(interior, bufferSide, side);
    down.srcMemoryType = CUmemorytype.CU_MEMORYTYPE_DEVICE;
    down.srcDevice = out;
    down.srcXInBytes = (long) (x - loadedStart(x)) * Sizeof.FLOAT;
    down.srcY = (long) y - loadedStart(y);
    down.srcZ = (long) z - loadedStart(z);
    down.dstMemoryType = CUmemorytype.CU_MEMORYTYPE_HOST;
    down.dstHost = Pointer.to(output);
    down.dstXInBytes = (long) x * Sizeof.FLOAT;
    down.dstY = y;
    down.dstZ = z;
    JCudaDriver.cuMemcpy3D(down);
  }

  private static int loadedStart(int start) {
    return Math.max(0, start - 1);
  }

  private int loadedSide(int start) {
    return Math.min(side, start + brickSide + 1) - loadedStart(start);
  }

  private int interiorSide(int start) {
    return Math.min(brickSide, side - start);
  }

  private static CUDA_MEMCPY3D newCopy(Extent box, int sourceSide, int targetSide) {
    var copy = new CUDA_MEMCPY3D();
    copy.WidthInBytes = (long) box.width() * Sizeof.FLOAT;
    copy.Height = box.height();
    copy.Depth = box.depth();
    copy.srcPitch = (long) sourceSide * Sizeof.FLOAT;
    copy.srcHeight = sourceSide;
    copy.dstPitch = (long) targetSide * Sizeof.FLOAT;
    copy.dstHeight = targetSide;
    return copy;
  }

  @Override
  public void close() {
    JCudaDriver.cuMemFree(in);
    JCudaDriver.cuMemFree(out);
    JCudaDriver.cuModuleUnload(module);
  }
}
