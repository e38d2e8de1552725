package dev.cuboid.benchmarks;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuLaunchKernel;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAlloc;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemsetD32;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleLoadData;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.ElementType;
import dev.cuboid.Grid;
import dev.cuboid.Kernel;
import dev.cuboid.Volume3D;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.jcuda.driver.JCudaDriver;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/** The cost of one launch: checked, through the raw layer, through JCuda, and from C. */
final class LaunchBenchmark {
  /** Adds its last argument to a counter, so that every launch can be accounted for. */
  static final String PTX =
      """
      .version 8.0
      .target sm_50
      .address_size 64
      .visible .entry count(.param .u64 counter, .param .u64 other, .param .f32 k, .param .u32 step)
      {
        .reg .b64 %a;
        .reg .b32 %r<2>;
        ld.param.u64 %a, [counter];
        ld.param.u32 %r0, [step];
        atom.global.add.u32 %r1, [%a], %r0;
        ret;
      }
      """;

  private static final String VIEWS_AND_RECORD =
      """
      #include <cuboid.cuh>
      struct Step { float unused; int size; };
      __global__ void count(cuboid::View3D<int> counter, cuboid::View3D<int>, Step step) {
        atomicAdd(&counter(0, 0, 0), step.size);
      }\
      """;

  private static final int BATCH = 1_000;
  private static final int WARM_UP_PASSES = 2;

  record Step(float unused, int size) {}

  private LaunchBenchmark() {}

  static void run(Device gpu, Report report) throws IOException, InterruptedException {
    Runnable peer = gpu.isEmulated() ? null : checked(JCudaLaunches.prepare(BATCH));
    try (DeviceBuffer counter = DeviceBuffer.of(gpu, new int[1]);
        Volume3D volume =
            Volume3D.builder(gpu, 1, 1, 1).withElementType(ElementType.INT32).build()) {
      Kernel plain = gpu.load(PTX.getBytes(UTF_8)).kernel("count");
      Kernel rich = gpu.compile(VIEWS_AND_RECORD).kernel("count");
      Runnable[] contenders = {
        peer,
        checked(CLaunches.prepare(BATCH)),
        checked(rawLaunches()),
        batches(counter, () -> plain.launch(counter.extent(), counter, counter, 2f, 1)),
        batches(volume, () -> rich.launch(volume.extent(), volume, volume, new Step(2, 1)))
      };
      addRow(report, "launch, JIT still warming up", Timing.medians(contenders), 2);
      // The JIT needs a few hundred thousand launches to finish, more than Timing's warm-up.
      for (int pass = 0; pass < WARM_UP_PASSES; pass++) {
        Timing.medians(contenders);
      }
      double[] seconds = Timing.medians(contenders);
      addRow(report, "launch with four arguments", seconds, 2);
      addRow(report, "checked launch with four arguments", seconds, 3);
      addRow(report, "checked launch, two views and a record", seconds, 4);
    }
  }

  private static void addRow(Report report, String work, double[] seconds, int contender) {
    report.add(
        Row.of(work, seconds[contender] / BATCH)
            .withPeer("JCuda", seconds[0] / BATCH)
            .withLimit("C", seconds[1] / BATCH));
  }

  private static Runnable batches(Grid counter, Runnable launch) {
    return checked(
        () -> {
          for (int i = 0; i < BATCH; i++) {
            launch.run();
          }
          return counter.toIntArray()[0];
        });
  }

  /** Wraps something that launches a batch and returns the device's count so far. */
  private static Runnable checked(IntSupplier batch) {
    AtomicInteger launched = new AtomicInteger();
    return () -> {
      int counted = batch.getAsInt();
      if (counted != launched.addAndGet(BATCH)) {
        throw new IllegalStateException(counted + " of " + launched + " launches ran");
      }
    };
  }

  private static IntSupplier rawLaunches() {
    JCudaDriver.setExceptionsEnabled(true);
    CUmodule module = new CUmodule();
    cuModuleLoadData(module, PTX);
    CUfunction function = new CUfunction();
    cuModuleGetFunction(function, module, "count");
    CUdeviceptr counter = new CUdeviceptr();
    cuMemAlloc(counter, Integer.BYTES);
    cuMemsetD32(counter, 0, 1);
    return () -> {
      for (int i = 0; i < BATCH; i++) {
        Pointer arguments =
            Pointer.to(
                Pointer.to(counter),
                Pointer.to(counter),
                Pointer.to(new float[] {2}),
                Pointer.to(new int[] {1}));
        cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, null, arguments, null);
      }
      int[] counted = new int[1];
      cuMemcpyDtoH(Pointer.to(counted), counter, Integer.BYTES);
      return counted[0];
    };
  }
}
