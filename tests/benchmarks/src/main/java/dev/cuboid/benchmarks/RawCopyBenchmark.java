package dev.cuboid.benchmarks;

import static dev.cuboid.jcuda.driver.CUmemorytype.CU_MEMORYTYPE_DEVICE;
import static dev.cuboid.jcuda.driver.CUmemorytype.CU_MEMORYTYPE_HOST;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpy2D;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpy3D;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Volume3D;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY2D;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY3D;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.JCudaDriver;

/** The raw layer's 2D and 3D copies of a large {@code float[]}, beside the object API's. */
final class RawCopyBenchmark {
  private final Report report;
  private final Extent extent;
  private final float[] values;
  private final float[] back;

  private RawCopyBenchmark(Report report, Extent extent) {
    this.report = report;
    this.extent = extent;
    this.values = Data.random(extent);
    this.back = new float[values.length];
  }

  static void run(Device gpu, Report report) {
    JCudaDriver.setExceptionsEnabled(true);
    new RawCopyBenchmark(report, new Extent(4096, 4096, 1)).images(gpu);
    new RawCopyBenchmark(report, Data.largeVolume(gpu)).volumes(gpu);
  }

  private void images(Device gpu) {
    int side = extent.width();
    try (Array2D image = Array2D.zeros(gpu, side, side)) {
      CUDA_MEMCPY2D up = new CUDA_MEMCPY2D();
      CUDA_MEMCPY2D down = new CUDA_MEMCPY2D();
      up.srcMemoryType = down.dstMemoryType = CU_MEMORYTYPE_HOST;
      up.dstMemoryType = down.srcMemoryType = CU_MEMORYTYPE_DEVICE;
      up.srcHost = Pointer.to(values);
      down.dstHost = Pointer.to(back);
      up.dstDevice = down.srcDevice = Interop.wrap(new CUdeviceptr(), image.address());
      up.dstPitch = down.srcPitch = image.pitch();
      up.WidthInBytes = down.WidthInBytes = (long) side * Float.BYTES;
      up.Height = down.Height = side;
      compare("cuMemcpy2D", () -> cuMemcpy2D(up), () -> cuMemcpy2D(down), image);
    }
  }

  private void volumes(Device gpu) {
    int side = extent.width();
    try (Volume3D volume = Volume3D.zeros(gpu, side, side, side)) {
      CUDA_MEMCPY3D up = new CUDA_MEMCPY3D();
      CUDA_MEMCPY3D down = new CUDA_MEMCPY3D();
      up.srcMemoryType = down.dstMemoryType = CU_MEMORYTYPE_HOST;
      up.dstMemoryType = down.srcMemoryType = CU_MEMORYTYPE_DEVICE;
      up.srcHost = Pointer.to(values);
      down.dstHost = Pointer.to(back);
      up.dstDevice = down.srcDevice = Interop.wrap(new CUdeviceptr(), volume.address());
      up.dstPitch = down.srcPitch = volume.pitch();
      up.WidthInBytes = down.WidthInBytes = (long) side * Float.BYTES;
      up.Height = down.Height = up.Depth = down.Depth = side;
      compare("cuMemcpy3D", () -> cuMemcpy3D(up), () -> cuMemcpy3D(down), volume);
    }
  }

  private void compare(String call, Runnable up, Runnable down, Grid grid) {
    up.run();
    down.run();
    Data.checkEqual(call, values, back);
    addRow(call + " up, " + extent, Timing.medians(up, () -> grid.upload(values)));
    addRow(call + " down, " + extent, Timing.medians(down, () -> grid.download(back)));
  }

  private void addRow(String work, double[] seconds) {
    long bytes = (long) values.length * Float.BYTES;
    report.add(Row.of(work, seconds[0]).moving(bytes).withLimit("objects", seconds[1]));
  }
}
