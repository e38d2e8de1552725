package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuLaunchKernel;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleLoadData;
import static dev.cuboid.jcuda.nvrtc.JNvrtc.nvrtcAddNameExpression;
import static dev.cuboid.jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static dev.cuboid.jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static dev.cuboid.jcuda.nvrtc.JNvrtc.nvrtcDestroyProgram;
import static dev.cuboid.jcuda.nvrtc.JNvrtc.nvrtcGetLoweredName;
import static dev.cuboid.jcuda.nvrtc.JNvrtc.nvrtcGetPTX;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.jcuda.nvrtc.nvrtcProgram;
import java.util.List;

/** Instantiates a kernel template from Java, and finds each instance by its mangled name. */
public final class LoweredNames {
  private static final String SOURCE =
      """
      namespace shapes {
      template <int sides> __global__ void angleSum(float* out) { *out = (sides - 2) * 180; }
      }\
      """;
  private static final List<String> INSTANCES =
      List.of("shapes::angleSum<3>", "shapes::angleSum<5>");

  private LoweredNames() {}

  public static void main(String[] arguments) {
    try (SampleContext context = new SampleContext()) {
      nvrtcProgram program = new nvrtcProgram();
      nvrtcCreateProgram(program, SOURCE, "shapes.cu", 0, null, null);
      INSTANCES.forEach(instance -> nvrtcAddNameExpression(program, instance));
      nvrtcCompileProgram(program, 0, null);
      String[] text = new String[1];
      nvrtcGetPTX(program, text);
      CUmodule module = new CUmodule();
      cuModuleLoadData(module, text[0]);

      CUdeviceptr out = Floats.allocate(INSTANCES.size());
      for (int i = 0; i < INSTANCES.size(); i++) {
        nvrtcGetLoweredName(program, INSTANCES.get(i), text);
        System.out.println(INSTANCES.get(i) + " is " + text[0]);
        CUfunction kernel = new CUfunction();
        cuModuleGetFunction(kernel, module, text[0]);
        Pointer parameters = Pointer.to(Pointer.to(out.withByteOffset(Floats.bytes(i))));
        cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, null, parameters, null);
      }
      nvrtcDestroyProgram(program);
      Floats.check("the angle sums", new float[] {180, 540}, Floats.download(out, 2));
    }
  }
}
