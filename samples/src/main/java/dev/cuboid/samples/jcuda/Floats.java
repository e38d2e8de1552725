package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAlloc;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyHtoD;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.Sizeof;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Makes, moves and checks the samples' data. */
final class Floats {
  private Floats() {}

  static float[] of(int length, IntUnaryOperator element) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = element.applyAsInt(i);
    }
    return values;
  }

  static long bytes(int count) {
    return (long) count * Sizeof.FLOAT;
  }

  static CUdeviceptr allocate(int length) {
    CUdeviceptr memory = new CUdeviceptr();
    cuMemAlloc(memory, bytes(length));
    return memory;
  }

  static CUdeviceptr upload(float[] values) {
    CUdeviceptr memory = allocate(values.length);
    cuMemcpyHtoD(memory, Pointer.to(values), bytes(values.length));
    return memory;
  }

  static float[] download(CUdeviceptr memory, int length) {
    float[] values = new float[length];
    cuMemcpyDtoH(Pointer.to(values), memory, bytes(length));
    return values;
  }

  static void check(String what, float[] expected, float... actual) {
    int index = Arrays.mismatch(expected, actual);
    if (index >= 0) {
      throw new IllegalStateException(
          "%s: element %d is %s, not %s".formatted(what, index, actual[index], expected[index]));
    }
    System.out.println(what + ": correct");
  }
}
