package dev.cuboid.benchmarks;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Scope;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Ops;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Gaussians of every width, since a user's sigma is rarely the one that was tuned. */
final class GaussianBenchmark {
  private static final double TOLERANCE = 2e-6;
  private static final int UINT16_BOUND = 4096;
  private static final int RADII_PER_SIGMA = 4;
  private static final int MOST_SIGMA = 50;

  /** About how many taps the host spends on checking one result. */
  private static final double CHECKED_TAPS = 3e7;

  private static final List<Double> PUBLISHED_SIGMAS = List.of(1., 2., 2.5, 4., 5., 10., 25., 50.);

  /**
   * Up to here, kernels and their speed change from radius to radius, so CuPy is timed for each. It
   * compiles anew for every radius, which would take minutes for all of them.
   */
  private static final int LAST_RADIUS_ALWAYS_COMPARED = 20;

  private final Contest contest;
  private final HostGrid host;
  private final Grid in;
  private final Grid out;

  private GaussianBenchmark(Contest contest, Scope scope, HostGrid host, ElementType type) {
    this.contest = contest;
    this.host = host;
    in = host.upload(scope, type);
    out = scope.own(Grid.like(in, type));
  }

  static void run(Device gpu, Report report) throws IOException, InterruptedException {
    Extent volume = gpu.isEmulated() ? new Extent(40, 40, 40) : Data.largeVolume(gpu);
    try (Contest contest = new Contest(gpu, report);
        Scope scope = gpu.newScope()) {
      contest.warmUp(
          (in, out) -> {
            Ops.gaussian(in, out, 2, Boundary.NEAREST);
            Ops.gaussian(in.slice(0), out.slice(0), 8, Boundary.NEAREST);
          });
      var floats = new GaussianBenchmark(contest, scope, new HostGrid(volume), ElementType.FLOAT32);
      PUBLISHED_SIGMAS.forEach(sigma -> floats.add("sigma " + plain(sigma), sigma, sigma, sigma));
      floats.add("sigma 3, 3, 1", 3, 3, 1);
      floats.add("sigma 1, 1, 6", 1, 1, 6);
      floats.add("sigma 6, 6, 2", 6, 6, 2);
      floats.add("sigma 2, slice by slice", 2, 2, 0);
      floats.add("sigma 8, slice by slice", 8, 8, 0);
      floats.inPlace(2);
      floats.inPlace(5);

      HostGrid counts = HostGrid.ofWholeNumbers(volume, UINT16_BOUND);
      var shorts = new GaussianBenchmark(contest, scope, counts, ElementType.UINT16);
      for (double sigma : new double[] {1, 2, 2.5, 5}) {
        shorts.add("sigma %s, uint16".formatted(plain(sigma)), sigma, sigma, sigma);
      }

      HostGrid picture = new HostGrid(Data.largeImage(gpu));
      var image = new GaussianBenchmark(contest, scope, picture, ElementType.FLOAT32);
      image.add("sigma 2, " + picture.extent, 2, 2, 0);
      image.add("sigma 8, " + picture.extent, 8, 8, 0);

      if (!gpu.isEmulated()) {
        floats.sweep();
      }
    }
  }

  private static String plain(double sigma) {
    return BigDecimal.valueOf(sigma).stripTrailingZeros().toPlainString();
  }

  private void add(String name, double... sigmas) {
    Runnable work = () -> blur(in, sigmas);
    contest.report.add(contest.transforming("Gaussian, " + name, in, out, peer(sigmas), work));
    check(sigmas);
  }

  /** The limit is the same filter into another grid, and a copy back. */
  private void inPlace(double sigma) {
    double[] sigmas = {sigma, sigma, sigma};
    try (Grid spare = Grid.like(in, in.elementType())) {
      Runnable andBack =
          () -> {
            blur(spare, sigmas);
            out.copyTo(spare);
          };
      in.copyTo(spare);
      in.copyTo(out);
      double[] seconds =
          Timing.medians(contest.untilIdle(() -> blur(out, sigmas)), contest.untilIdle(andBack));
      contest.report.add(
          Row.of("Gaussian, sigma %s, in place".formatted(plain(sigma)), seconds[0])
              .withLimit("apart, and a copy", seconds[1]));
    }
    in.copyTo(out);
    blur(out, sigmas);
    check(sigmas);
  }

  /** Times every radius from that of sigma 1 on, and reports where it is worst. */
  private void sweep() {
    SortedMap<Double, Integer> radiiByStep = new TreeMap<>();
    SortedMap<Double, Integer> radiiBySpeedUp = new TreeMap<>();
    List<String> times = new ArrayList<>();
    double previous = Double.NaN;
    for (int radius = RADII_PER_SIGMA; radius <= RADII_PER_SIGMA * MOST_SIGMA; radius++) {
      double sigma = (double) radius / RADII_PER_SIGMA;
      double[] sigmas = {sigma, sigma, sigma};
      out.fill(Data.POISON);
      double seconds = Timing.briefMedian(contest.untilIdle(() -> blur(in, sigmas)));
      if (radius > RADII_PER_SIGMA) {
        radiiByStep.put(Math.max(seconds / previous, previous / seconds), radius);
      }
      previous = seconds;
      if (radius <= LAST_RADIUS_ALWAYS_COMPARED || radius % 32 == 1) {
        check(sigmas);
        double speedUp = contest.cupy.seconds(peer(sigmas), in) / seconds;
        radiiBySpeedUp.put(speedUp, radius);
        times.add("%d: %.2f ms, %.1fx".formatted(radius, 1e3 * seconds, speedUp));
      }
    }
    contest.report.note("By radius, with the speed-up: " + String.join("; ", times) + ".");
    contest.report.note(
        "The least speed-up is %.1fx, at radius %d. The greatest step from one radius to the next is %.2fx, up to radius %d."
            .formatted(
                radiiBySpeedUp.firstKey(),
                radiiBySpeedUp.get(radiiBySpeedUp.firstKey()),
                radiiByStep.lastKey(),
                radiiByStep.get(radiiByStep.lastKey())));
  }

  private void blur(Grid source, double[] sigmas) {
    if (source instanceof Volume3D volume) {
      Ops.gaussian(volume, (Volume3D) out, sigmas[0], sigmas[1], sigmas[2], Boundary.NEAREST);
    } else {
      Ops.gaussian(source, out, sigmas[0], sigmas[1], Boundary.NEAREST);
    }
  }

  private Cupy.Work peer(double[] sigmas) {
    return in instanceof Volume3D
        ? Cupy.Work.of("gaussian", sigmas[2], sigmas[1], sigmas[0])
        : Cupy.Work.of("gaussian", sigmas[1], sigmas[0]);
  }

  private void check(double[] sigmas) {
    double taps =
        Arrays.stream(sigmas).map(s -> 2 * RADII_PER_SIGMA * s + 1).reduce(1, (a, b) -> a * b);
    int count = (int) Math.min(300, 1 + CHECKED_TAPS / taps);
    double tolerance =
        in.elementType() == ElementType.UINT16 ? 0.5 + TOLERANCE * UINT16_BOUND : TOLERANCE;
    String what = "the Gaussian of sigmas " + Arrays.toString(sigmas);
    HostGrid.check(what, out, tolerance, count, (x, y, z) -> host.gaussian(x, y, z, sigmas));
  }
}
