package dev.cuboid.benchmarks;

import dev.cuboid.Array2D;
import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUresult;
import dev.cuboid.jcuda.driver.JCudaDriver;
import dev.cuboid.ops.Affine;
import dev.cuboid.ops.Axis;
import dev.cuboid.ops.Interpolation;
import dev.cuboid.ops.Ops;
import dev.cuboid.ops.Projection;
import java.io.IOException;
import java.util.SplittableRandom;

/** The built-in operations on a cube of floats, beside CuPy and a copy on the device. */
final class OperationsBenchmark {
  private static final double SIGMA = 2;
  private static final double ANGLE = Math.toRadians(30);
  private static final int WARM_UP_CALLS = 10_000;
  private static final int CHECKED_ELEMENTS = 300;
  private static final double TOLERANCE = 2e-6;

  private final Device gpu;
  private final Report report;
  private final Cupy cupy;
  private final Runnable copy;

  private interface Expected {
    double at(int x, int y, int z);
  }

  private OperationsBenchmark(Device gpu, Report report, Cupy cupy, Runnable copy) {
    this.gpu = gpu;
    this.report = report;
    this.cupy = cupy;
    this.copy = copy;
  }

  static void run(Device gpu, Report report) throws IOException, InterruptedException {
    Extent extent = Data.largeVolume(gpu);
    Cupy cupy =
        Cupy.measure(
            gpu,
            extent,
            "gaussian",
            "rotate-x",
            "rotate-y",
            "rotate-z",
            "sum",
            "max-z",
            "scale",
            "reverse-axes");
    report.note(extent + " floats, until the device is idle. " + cupy.description());
    if (!gpu.isEmulated()) {
      warmUp(gpu);
    }
    HostCube host = new HostCube(Data.random(extent), extent.width());
    try (Volume3D in = Volume3D.builder(gpu, extent).build();
        Volume3D out = Volume3D.like(in);
        Array2D image = Array2D.zeros(gpu, extent.width(), extent.height())) {
      in.upload(host.values);
      try (Volume3D dense = in.copy(Storage.DENSE);
          Volume3D denseCopy = Volume3D.like(dense)) {
        var benchmark = new OperationsBenchmark(gpu, report, cupy, flatCopy(dense, denseCopy));
        benchmark.volumeToVolume(host, in, out);
        benchmark.reductions(host, in, image);
      }
    }
  }

  /** Full-size runs are too few for the JVM to compile the Java side of a call. */
  private static void warmUp(Device gpu) {
    try (Volume3D in = Volume3D.zeros(gpu, 8, 8, 8);
        Volume3D out = Volume3D.like(in)) {
      for (int i = 0; i < WARM_UP_CALLS; i++) {
        Ops.gaussian(in, out, SIGMA, Boundary.NEAREST);
        rotate(in, out, Axis.X);
        Ops.convert(in, out, 3, 0);
        Ops.permute(in, out, Axis.Z, Axis.Y, Axis.X);
        Ops.project(in, out.slice(0), Axis.Z, Projection.MAX);
        Ops.sum(in);
      }
    }
  }

  /** The driver's fastest copy, which knows nothing of rows. */
  private static Runnable flatCopy(Volume3D from, Volume3D to) {
    CUdeviceptr source = Interop.wrap(new CUdeviceptr(), from.denseAddress());
    CUdeviceptr target = Interop.wrap(new CUdeviceptr(), to.denseAddress());
    long bytes = from.extent().elements() * Float.BYTES;
    return () -> {
      int code = JCudaDriver.cuMemcpyDtoD(target, source, bytes);
      if (code != CUresult.CUDA_SUCCESS) {
        throw new IllegalStateException("cuMemcpyDtoD gave " + CUresult.stringFor(code));
      }
    };
  }

  private void volumeToVolume(HostCube host, Volume3D in, Volume3D out) {
    time("Gaussian, sigma 2", "gaussian", 1, () -> Ops.gaussian(in, out, SIGMA, Boundary.NEAREST));
    check("the Gaussian", out, (x, y, z) -> host.gaussian(x, y, z, SIGMA));

    time("trilinear rotation about x", "rotate-x", 1, () -> rotate(in, out, Axis.X));
    check(
        "the rotation about x",
        out,
        (x, y, z) -> host.turned(y, z, ANGLE, (u, v) -> host.at(x, u, v)));

    time("trilinear rotation about y", "rotate-y", 1, () -> rotate(in, out, Axis.Y));
    check(
        "the rotation about y",
        out,
        (x, y, z) -> host.turned(z, x, ANGLE, (u, v) -> host.at(v, y, u)));

    time("trilinear rotation about z", "rotate-z", 1, () -> rotate(in, out, Axis.Z));
    check(
        "the rotation about z",
        out,
        (x, y, z) -> host.turned(x, y, ANGLE, (u, v) -> host.at(u, v, z)));

    time("convert with a scale", "scale", 1, () -> Ops.convert(in, out, 3, 0));
    check("the conversion", out, (x, y, z) -> 3 * host.at(x, y, z));

    time("reverse the axes", "reverse-axes", 1, () -> Ops.permute(in, out, Axis.Z, Axis.Y, Axis.X));
    check("the permutation", out, (x, y, z) -> host.at(z, y, x));
  }

  private void reductions(HostCube host, Volume3D in, Array2D image) {
    double[] sum = {0};
    time("sum, to the host", "sum", 0.5, () -> sum[0] = Ops.sum(in));
    requireClose("the sum over its true value", 1, sum[0] / host.sum());

    time("maximum along z", "max-z", 0.5, () -> Ops.project(in, image, Axis.Z, Projection.MAX));
    check("the projection", image, (x, y, z) -> host.maxAlongZ(x, y));
  }

  private static void rotate(Volume3D in, Volume3D out, Axis axis) {
    Affine rotation = Affine.rotation(axis, ANGLE, in.extent());
    Ops.resample(in, out, rotation, Interpolation.LINEAR, Boundary.constant(0));
  }

  /** The limit is the share of a copy's memory traffic that the work cannot do without. */
  private void time(String name, String cupyWork, double copies, Runnable work) {
    double[] seconds = Timing.medians(untilIdle(work), untilIdle(copy));
    report.add(
        Row.of(name, seconds[0])
            .withPeer("CuPy", cupy.seconds(cupyWork))
            .withLimit(copies < 1 ? "half a copy" : "a copy", copies * seconds[1]));
  }

  private Runnable untilIdle(Runnable work) {
    return () -> {
      work.run();
      gpu.synchronize();
    };
  }

  private static void check(String what, Grid result, Expected expected) {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < CHECKED_ELEMENTS; i++) {
      int x = random.nextInt(result.width());
      int y = random.nextInt(result.height());
      int z = random.nextInt(result.extent().depth());
      Array2D slice = result instanceof Volume3D volume ? volume.slice(z) : (Array2D) result;
      requireClose(
          "%s at (%d, %d, %d)".formatted(what, x, y, z), expected.at(x, y, z), slice.get(x, y));
    }
  }

  private static void requireClose(String what, double expected, double actual) {
    if (!(Math.abs(expected - actual) <= TOLERANCE)) {
      throw new IllegalStateException("%s is %s, not %s".formatted(what, actual, expected));
    }
  }
}
