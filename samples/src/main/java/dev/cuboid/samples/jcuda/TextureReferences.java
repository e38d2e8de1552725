package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.CUaddress_mode.CU_TR_ADDRESS_MODE_CLAMP;
import static dev.cuboid.jcuda.driver.CUarray_format.CU_AD_FORMAT_FLOAT;
import static dev.cuboid.jcuda.driver.CUfilter_mode.CU_TR_FILTER_MODE_LINEAR;
import static dev.cuboid.jcuda.driver.CUmemorytype.CU_MEMORYTYPE_ARRAY;
import static dev.cuboid.jcuda.driver.CUmemorytype.CU_MEMORYTYPE_HOST;
import static dev.cuboid.jcuda.driver.JCudaDriver.CU_TRSA_OVERRIDE_FORMAT;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuArray3DCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpy3D;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleGetTexRef;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuTexRefSetAddressMode;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuTexRefSetArray;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuTexRefSetFilterMode;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY3D;
import dev.cuboid.jcuda.driver.CUarray;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.jcuda.driver.CUtexref;
import dev.cuboid.jcuda.utils.KernelLauncher;

/** Interpolates in one, two and three dimensions, with a kernel from before CUDA 12. */
public final class TextureReferences {
  private static final String SOURCE =
      """
      texture<float, 1, cudaReadModeElementType> line;
      texture<float, 2, cudaReadModeElementType> square;
      texture<float, 3, cudaReadModeElementType> cube;

      // Texel centres lie at 0.5 and 1.5, so 1 is halfway between them.
      extern "C" __global__ void centres(float* out) {
        out[0] = tex1D(line, 1);
        out[1] = tex2D(square, 1, 1);
        out[2] = tex3D(cube, 1, 1, 1);
      }\
      """;

  private TextureReferences() {}

  public static void main(String[] arguments) {
    try (SampleContext context = new SampleContext()) {
      KernelLauncher centres = KernelLauncher.compile(SOURCE, "centres");
      bind(centres.getModule(), "line", ramp(2, 0, 0));
      bind(centres.getModule(), "square", ramp(2, 2, 0));
      bind(centres.getModule(), "cube", ramp(2, 2, 2));

      CUdeviceptr out = Floats.allocate(3);
      centres.call(out);
      Floats.check("the centres", new float[] {0.5f, 1.5f, 3.5f}, Floats.download(out, 3));
    }
  }

  private static void bind(CUmodule module, String name, CUarray array) {
    CUtexref reference = new CUtexref();
    cuModuleGetTexRef(reference, module, name);
    cuTexRefSetArray(reference, array, CU_TRSA_OVERRIDE_FORMAT);
    cuTexRefSetFilterMode(reference, CU_TR_FILTER_MODE_LINEAR);
    for (int axis = 0; axis < 3; axis++) {
      cuTexRefSetAddressMode(reference, axis, CU_TR_ADDRESS_MODE_CLAMP);
    }
  }

  /** An array that holds 0, 1, 2 and so on. A size of zero leaves that dimension out. */
  private static CUarray ramp(int width, int height, int depth) {
    CUDA_ARRAY3D_DESCRIPTOR shape = new CUDA_ARRAY3D_DESCRIPTOR();
    shape.Width = width;
    shape.Height = height;
    shape.Depth = depth;
    shape.Format = CU_AD_FORMAT_FLOAT;
    shape.NumChannels = 1;
    CUarray array = new CUarray();
    cuArray3DCreate(array, shape);

    int rows = Math.max(height, 1);
    int slices = Math.max(depth, 1);
    CUDA_MEMCPY3D copy = new CUDA_MEMCPY3D();
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = Pointer.to(Floats.of(width * rows * slices, i -> i));
    copy.srcPitch = Floats.bytes(width);
    copy.srcHeight = rows;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.dstArray = array;
    copy.WidthInBytes = Floats.bytes(width);
    copy.Height = rows;
    copy.Depth = slices;
    cuMemcpy3D(copy);
    return array;
  }
}
