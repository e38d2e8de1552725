package dev.cuboid.benchmarks;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Scope;
import java.io.IOException;

/** Copies within the device, temporary grids, and the cost of a new array for each download. */
final class MemoryBenchmark {
  /** A region that starts here is aligned to nothing but its elements. */
  private static final int MARGIN = 23;

  private MemoryBenchmark() {}

  static void run(Device gpu, Report report) throws IOException, InterruptedException {
    HostGrid host = HostGrid.ofWholeNumbers(Data.largeVolume(gpu), 100);
    try (Contest contest = new Contest(gpu, report);
        Scope scope = gpu.newScope()) {
      contest.warmUp(
          (in, out) -> {
            in.copyTo(out);
            makeZeros(in);
          });
      Grid floats = host.upload(scope, ElementType.FLOAT32);
      Grid shorts = host.upload(scope, ElementType.UINT16);
      copy(contest, "copyTo, pitched", host, floats, 0, 0);
      copy(contest, "copyTo, regions", host, floats, MARGIN, MARGIN);
      copy(contest, "copyTo, regions at other offsets", host, floats, MARGIN, 0);
      copy(contest, "copyTo, pitched, uint16", host, shorts, 0, 0);
      copy(contest, "copyTo, regions, uint16", host, shorts, MARGIN, MARGIN);

      zeros(contest, floats);
      zeros(contest, scope.own(Array2D.zeros(gpu, 512, 512)));
      toNewArray(contest, host, floats);
    }
  }

  private static void copy(
      Contest contest, String name, HostGrid host, Grid whole, int from, int to) {
    int side = whole.width() - from;
    Extent box = new Extent(side, side, side);
    try (Grid other = Grid.like(whole, whole.elementType())) {
      Grid source = whole.region(from, from, from, box);
      Grid target = other.region(to, to, to, box);
      Cupy.Work peer = Cupy.Work.of("copy", whole.width(), from, to);
      contest.report.add(
          contest.transforming(name, source, target, peer, () -> source.copyTo(target)));
      HostGrid.check(name, target, 0, (x, y, z) -> host.at(from + x, from + y, from + z));
    }
  }

  private static void zeros(Contest contest, Grid model) {
    String name = "zeros from a scope, " + model.extent();
    Cupy.Work peer = Cupy.Work.of("zeros");
    contest.report.add(contest.passingOver(name, model, peer, () -> makeZeros(model)));
    try (Scope scope = contest.gpu.newScope()) {
      scope.like(model).fill(Data.POISON);
    }
    try (Scope scope = contest.gpu.newScope()) {
      HostGrid.check(name, scope.like(model), 0, (x, y, z) -> 0);
    }
  }

  private static void makeZeros(Grid model) {
    try (Scope scope = model.device().newScope()) {
      scope.like(model);
    }
  }

  /** The JVM clears a new array on one thread, before anything can be written to it. */
  private static void toNewArray(Contest contest, HostGrid host, Grid grid) {
    float[] kept = new float[host.values.length];
    float[][] latest = new float[1][];
    double[] seconds =
        Timing.medians(
            () -> latest[0] = new float[kept.length], () -> latest[0] = grid.toFloatArray());
    Data.checkEqual("toFloatArray", host.values, latest[0]);
    double download = Timing.medians(() -> grid.download(kept))[0];
    Data.checkEqual("download", host.values, kept);
    contest.report.add(Row.of("download into an array that is kept", download));
    contest.report.add(
        Row.of("toFloatArray", seconds[1])
            .withPeer("CuPy", contest.cupy.seconds(Cupy.Work.of("to-new-array"), grid))
            .withLimit("new float[], and a download", seconds[0] + download));
  }
}
