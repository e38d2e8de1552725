package dev.cuboid.tests.support;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuLaunchKernel;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleLoadData;
import static dev.cuboid.tests.support.ResultCodes.ok;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.jcuda.driver.CUstream;

/** A few kernels written in PTX, for tests of the driver that need no compiler. */
public final class TinyKernels {
  public static final String HEADER = ".version 8.0\n.target sm_75\n.address_size 64\n";

  private static final String PTX =
      HEADER
          + """
          .file 1 "tiny.cu"
          .visible .global .align 4 .b32 table[3] = {5, 6, 7};
          .global .texref image;

          .visible .entry nothing() { ret; }
          .visible .entry bounded() .maxntid 64, 1, 1 { ret; }
          .visible .entry trapping() { trap; }

          // out[threadIdx.x] = value + threadIdx.x
          .visible .entry ramp(.param .u64 out, .param .u32 value) {
            .reg .b64 address;
            .reg .b32 index, sum;
            ld.param.u64 address, [out];
            ld.param.u32 sum, [value];
            mov.u32 index, %tid.x;
            mad.wide.u32 address, index, 4, address;
            add.u32 sum, sum, index;
            .loc 1 42 3
            st.global.u32 [address], sum;
            ret;
          }

          // *out = tex2D(image, 0, 0)
          .visible .entry fetch(.param .u64 out) {
            .reg .b64 address;
            .reg .f32 zero, r, g, b, a;
            ld.param.u64 address, [out];
            mov.f32 zero, 0f00000000;
            tex.2d.v4.f32.f32 {r, g, b, a}, [image, {zero, zero}];
            st.global.f32 [address], r;
            ret;
          }
          """;

  public final CUmodule module = new CUmodule();

  /** Loads the kernels into the current context. */
  public TinyKernels() {
    ok(cuModuleLoadData(module, PTX));
  }

  public CUfunction function(String name) {
    var function = new CUfunction();
    ok(cuModuleGetFunction(function, module, name));
    return function;
  }

  /** Launches one block. */
  public int launch(String name, int threads, CUstream stream, Pointer... arguments) {
    Pointer all = arguments.length == 0 ? null : Pointer.to(arguments);
    return cuLaunchKernel(function(name), 1, 1, 1, threads, 1, 1, 0, stream, all, null);
  }

  /** Writes {@code first}, {@code first + 1} and so on to {@code count} ints. */
  public int ramp(CUdeviceptr out, int first, int count, CUstream stream) {
    return launch("ramp", count, stream, Pointer.to(out), Pointer.to(new int[] {first}));
  }
}
