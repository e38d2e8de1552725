package dev.cuboid.benchmarks;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Grid;
import dev.cuboid.Scope;
import dev.cuboid.ops.Axis;
import dev.cuboid.ops.Ops;
import dev.cuboid.ops.Projection;
import java.io.IOException;
import java.util.function.ToDoubleFunction;

/** Sums and maxima of a volume of each type, and a projection. */
final class ReductionBenchmark {
  /** The values are whole and lie below this, but for one. So every type holds them. */
  private static final int PEAK = 100;

  private ReductionBenchmark() {}

  static void run(Device gpu, Report report) throws IOException, InterruptedException {
    HostGrid host = HostGrid.ofWholeNumbers(Data.largeVolume(gpu), PEAK);
    host.values[host.values.length - 2] = PEAK;
    double sum = host.sum();
    try (Contest contest = new Contest(gpu, report)) {
      contest.warmUp(
          (in, out) -> {
            Ops.project(in, out.slice(0), Axis.Z, Projection.MAX);
            Ops.sum(in);
            Ops.max(in);
          });
      for (ElementType type : ElementType.values()) {
        try (Scope scope = gpu.newScope()) {
          Grid in = host.upload(scope, type);
          reduce(contest, "sum", in, Ops::sum, sum);
          reduce(contest, "max", in, Ops::max, PEAK);
        }
      }
      project(contest, new HostGrid(host.extent));
    }
  }

  private static void reduce(
      Contest contest, String name, Grid in, ToDoubleFunction<Grid> reduction, double expected) {
    String work = "%s of %s, to the host".formatted(name, Data.nameOf(in.elementType()));
    Runnable checked = () -> Data.checkClose(work, expected, reduction.applyAsDouble(in), 0);
    contest.report.add(contest.passingOver(work, in, Cupy.Work.of(name), checked));
  }

  private static void project(Contest contest, HostGrid host) {
    try (Scope scope = contest.gpu.newScope()) {
      Grid in = host.upload(scope, ElementType.FLOAT32);
      Array2D image = scope.build(Array2D.builder(contest.gpu, in.width(), in.height()));
      Runnable work = () -> Ops.project(in, image, Axis.Z, Projection.MAX);
      contest.report.add(contest.passingOver("maximum along z", in, Cupy.Work.of("max-z"), work));
      HostGrid.check("the projection", image, 0, (x, y, z) -> host.maxAlongZ(x, y));
    }
  }
}
