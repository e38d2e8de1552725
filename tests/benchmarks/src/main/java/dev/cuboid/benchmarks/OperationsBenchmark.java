package dev.cuboid.benchmarks;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Grid;
import dev.cuboid.Kernel;
import dev.cuboid.Scope;
import dev.cuboid.ops.Affine;
import dev.cuboid.ops.Axis;
import dev.cuboid.ops.Interpolation;
import dev.cuboid.ops.Ops;
import java.io.IOException;
import java.util.List;

/** Resampling and the operations that work element by element. */
final class OperationsBenchmark {
  private static final double DEGREES = 30;
  private static final double TOLERANCE = 2e-6;
  private static final int UINT16_BOUND = 4096;

  /** Degrees about x, then y, then z. */
  private static final int[][] OBLIQUE = {{10, 15, 20}, {30, 30, 30}, {70, 40, 110}};

  private static final String BY_HAND =
      """
      #include <cuboid.cuh>
      extern "C" __global__ void formula(cuboid::View2D<float> in, cuboid::View2D<float> out) {
        int2 p = cuboid::index2D();
        if (out.contains(p)) out(p) = in(p) * 2 + 1;
      }\
      """;

  private final Contest contest;

  private OperationsBenchmark(Contest contest) {
    this.contest = contest;
  }

  static void run(Device gpu, Report report) throws IOException, InterruptedException {
    try (Contest contest = new Contest(gpu, report)) {
      contest.warmUp(
          (in, out) -> {
            resample(in, out, Affine.rotation(Axis.X, 1, in.extent()));
            Ops.convert(in, out, 3, 0);
            Ops.permute(in, out, Axis.Z, Axis.Y, Axis.X);
            Ops.evaluate(in.slice(0), out.slice(0), "a * 2 + 1");
          });
      var benchmark = new OperationsBenchmark(contest);
      benchmark.onFloats(new HostGrid(Data.largeVolume(gpu)));
      benchmark.fromUint16(HostGrid.ofWholeNumbers(Data.largeVolume(gpu), UINT16_BOUND));
      benchmark.formula(new HostGrid(Data.largeImage(gpu)));
    }
  }

  private void onFloats(HostGrid host) {
    try (Scope scope = contest.gpu.newScope()) {
      Grid in = host.upload(scope, ElementType.FLOAT32);
      Grid out = scope.own(Grid.like(in, ElementType.FLOAT32));
      for (Axis axis : Axis.values()) {
        rotate(
            "trilinear rotation about " + Data.nameOf(axis),
            host,
            in,
            out,
            Affine.rotation(axis, Math.toRadians(DEGREES), host.extent),
            Cupy.Work.of("rotate", DEGREES, axis == Axis.Z ? 1 : 0, axis == Axis.X ? 1 : 2));
      }
      rotateObliquely("", host, in, out);

      add("convert with a scale", in, out, "scale", () -> Ops.convert(in, out, 3, 0));
      HostGrid.check("the conversion", out, TOLERANCE, (x, y, z) -> 3 * host.at(x, y, z));
      Axis[] reversed = {Axis.Z, Axis.Y, Axis.X};
      add("reverse the axes", in, out, "reverse-axes", () -> Ops.permute(in, out, reversed));
      HostGrid.check("the permutation", out, 0, (x, y, z) -> host.at(z, y, x));
    }
  }

  private void add(String name, Grid in, Grid out, String peer, Runnable work) {
    contest.report.add(contest.transforming(name, in, out, Cupy.Work.of(peer), work));
  }

  private void fromUint16(HostGrid host) {
    try (Scope scope = contest.gpu.newScope()) {
      Grid in = host.upload(scope, ElementType.UINT16);
      rotateObliquely(", uint16 to float", host, in, scope.own(Grid.like(in, ElementType.FLOAT32)));
    }
  }

  private void rotateObliquely(String types, HostGrid host, Grid in, Grid out) {
    for (int[] degrees : OBLIQUE) {
      Affine rotation = Affine.IDENTITY;
      for (int axis = 0; axis < degrees.length; axis++) {
        double radians = Math.toRadians(degrees[axis]);
        rotation =
            rotation.then(Affine.rotation(List.of(Axis.values()).get(axis), radians, host.extent));
      }
      double[] m = rotation.outputToInput();
      Cupy.Work peer =
          Cupy.Work.of(
              "affine", m[10], m[9], m[8], m[11], m[6], m[5], m[4], m[7], m[2], m[1], m[0], m[3]);
      String name = "rotation by %d°, %d°, %d°".formatted(degrees[0], degrees[1], degrees[2]);
      rotate(name + types, host, in, out, rotation, peer);
    }
  }

  private void rotate(
      String name, HostGrid host, Grid in, Grid out, Affine rotation, Cupy.Work peer) {
    contest.report.add(
        contest.transforming(name, in, out, peer, () -> resample(in, out, rotation)));
    double[] matrix = rotation.outputToInput();
    double tolerance = TOLERANCE * (in.elementType() == ElementType.UINT16 ? UINT16_BOUND : 1);
    HostGrid.check(name, out, tolerance, (x, y, z) -> host.resampled(x, y, z, matrix));
  }

  private static void resample(Grid in, Grid out, Affine rotation) {
    Ops.resample(in, out, rotation, Interpolation.LINEAR, Boundary.constant(0));
  }

  private void formula(HostGrid host) {
    try (Scope scope = contest.gpu.newScope()) {
      Grid in = host.upload(scope, ElementType.FLOAT32);
      Kernel kernel = scope.own(contest.gpu.compile(BY_HAND)).kernel("formula");
      Grid byFormula = scope.like(in);
      Grid byHand = scope.like(in);
      double[] seconds =
          Timing.medians(
              contest.untilIdle(() -> Ops.evaluate(in, byFormula, "a * 2 + 1")),
              contest.untilIdle(() -> kernel.launch(host.extent, in, byHand)));
      for (Grid out : List.of(byFormula, byHand)) {
        HostGrid.check("the formula", out, TOLERANCE, (x, y, z) -> 2 * host.at(x, y, z) + 1);
      }
      contest.report.add(
          Row.of("a * 2 + 1 on " + host.extent, seconds[0])
              .withPeer("CuPy", contest.cupy.seconds(Cupy.Work.of("formula"), in))
              .withLimit("a kernel", seconds[1]));
    }
  }
}
