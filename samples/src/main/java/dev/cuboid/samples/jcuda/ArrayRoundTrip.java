package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.CUarray_format.CU_AD_FORMAT_FLOAT;
import static dev.cuboid.jcuda.driver.CUmemorytype.CU_MEMORYTYPE_ARRAY;
import static dev.cuboid.jcuda.driver.CUmemorytype.CU_MEMORYTYPE_HOST;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuArrayCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpy2D;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_ARRAY_DESCRIPTOR;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY2D;
import dev.cuboid.jcuda.driver.CUarray;

/** Copies a 3 x 3 matrix into a CUDA array, and back. */
public final class ArrayRoundTrip {
  private static final int SIZE = 3;

  private ArrayRoundTrip() {}

  public static void main(String[] arguments) {
    try (SampleContext context = new SampleContext()) {
      // The descriptor counts elements, but the copies count bytes.
      CUDA_ARRAY_DESCRIPTOR shape = new CUDA_ARRAY_DESCRIPTOR();
      shape.Width = SIZE;
      shape.Height = SIZE;
      shape.Format = CU_AD_FORMAT_FLOAT;
      shape.NumChannels = 1;
      CUarray array = new CUarray();
      cuArrayCreate(array, shape);

      float[] matrix = Floats.of(SIZE * SIZE, i -> i + 1);
      CUDA_MEMCPY2D up = wholeMatrix();
      up.srcMemoryType = CU_MEMORYTYPE_HOST;
      up.srcHost = Pointer.to(matrix);
      up.srcPitch = Floats.bytes(SIZE);
      up.dstMemoryType = CU_MEMORYTYPE_ARRAY;
      up.dstArray = array;
      cuMemcpy2D(up);

      float[] result = new float[matrix.length];
      CUDA_MEMCPY2D down = wholeMatrix();
      down.srcMemoryType = CU_MEMORYTYPE_ARRAY;
      down.srcArray = array;
      down.dstMemoryType = CU_MEMORYTYPE_HOST;
      down.dstHost = Pointer.to(result);
      down.dstPitch = Floats.bytes(SIZE);
      cuMemcpy2D(down);

      Floats.check("the matrix", matrix, result);
    }
  }

  private static CUDA_MEMCPY2D wholeMatrix() {
    CUDA_MEMCPY2D copy = new CUDA_MEMCPY2D();
    copy.WidthInBytes = Floats.bytes(SIZE);
    copy.Height = SIZE;
    return copy;
  }
}
