package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.CUmemorytype.CU_MEMORYTYPE_DEVICE;
import static dev.cuboid.jcuda.driver.CUmemorytype.CU_MEMORYTYPE_HOST;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAllocPitch;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpy2D;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.Sizeof;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY2D;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.utils.KernelLauncher;

/** Fills a four-channel image in pitched memory, and reads it into a dense array. */
public final class PitchedImage {
  private static final String SOURCE =
      """
      extern "C" __global__ void paint(char* image, size_t pitch, int width, int height) {
        int x = blockIdx.x * blockDim.x + threadIdx.x;
        int y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x < width && y < height) {
          float4* row = (float4*) (image + y * pitch);  // The pitch counts bytes.
          row[x] = make_float4(x, y, x, y);
        }
      }\
      """;
  private static final int SIZE = 100;
  private static final int CHANNELS = 4;
  private static final int TILE = 16;

  private PitchedImage() {}

  public static void main(String[] arguments) {
    try (SampleContext context = new SampleContext()) {
      long rowBytes = Floats.bytes(SIZE * CHANNELS);
      CUdeviceptr image = new CUdeviceptr();
      long[] pitch = new long[1];
      cuMemAllocPitch(image, pitch, rowBytes, SIZE, CHANNELS * Sizeof.FLOAT);

      int tiles = (SIZE + TILE - 1) / TILE;
      KernelLauncher.compile(SOURCE, "paint")
          .setGridSize(tiles, tiles)
          .setBlockSize(TILE, TILE, 1)
          .call(image, pitch[0], SIZE, SIZE);

      float[] pixels = new float[SIZE * SIZE * CHANNELS];
      CUDA_MEMCPY2D copy = new CUDA_MEMCPY2D();
      copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
      copy.srcDevice = image;
      copy.srcPitch = pitch[0];
      copy.dstMemoryType = CU_MEMORYTYPE_HOST;
      copy.dstHost = Pointer.to(pixels);
      copy.dstPitch = rowBytes;
      copy.WidthInBytes = rowBytes;
      copy.Height = SIZE;
      cuMemcpy2D(copy);

      float[] expected =
          Floats.of(pixels.length, i -> i % 2 == 0 ? i / CHANNELS % SIZE : i / CHANNELS / SIZE);
      Floats.check("the image", expected, pixels);
    }
  }
}
