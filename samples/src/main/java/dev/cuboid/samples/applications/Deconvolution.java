package dev.cuboid.samples.applications;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.Brick;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import dev.cuboid.ops.Ops;
import java.util.List;

/**
 * Sharpens a microscope's volume by Richardson-Lucy deconvolution, in bricks, so that it need not
 * fit on the GPU. Each round multiplies the estimate by {@code blur(observed / blur(estimate))}.
 */
public final class Deconvolution {
  private static final int SIDE = 16;
  private static final Cube CUBE = new Cube(SIDE);
  private static final int ROUNDS = 3;

  // The microscope blurs more along z. The weights are symmetric, so one blur serves both ways.
  private static final double[] ACROSS = {0.25, 0.5, 0.25};
  private static final double[] ALONG_Z = {0.1, 0.2, 0.4, 0.2, 0.1};

  /** A round blurs twice, so it reads twice the radius. */
  private static final Halo HALO = new Halo(2, 2, 4);

  private Deconvolution() {}

  public static void main(String[] arguments) {
    float[] beads = CUBE.sample((x, y, z) -> x % 7 == 1 && y % 5 == 2 && z % 7 == 0 ? 100 : 1);
    float[] observed = blurOnHost(beads);
    float[] sharpened;
    try (Device gpu = Device.open()) {
      sharpened = deconvolve(gpu, observed);
    }
    int bead = CUBE.index(8, 7, 7);
    System.out.printf("A bead rose from %.1f to %.1f%n", observed[bead], sharpened[bead]);
    Cube.check("The deconvolution", deconvolveOnHost(observed), sharpened, 1e-4);
  }

  private static float[] deconvolve(Device gpu, float[] observed) {
    float[] voxels = observed.clone();
    BrickStore estimate = BrickStore.of(voxels, SIDE, SIDE, SIDE);
    Bricks<Volume3D> round =
        Bricks.in3D()
            .withInput(estimate, HALO, Boundary.REFLECT)
            .withInput(BrickStore.of(observed, SIDE, SIDE, SIDE), HALO, Boundary.REFLECT)
            .withScratch(ElementType.FLOAT32, HALO)
            .withOutput(estimate, HALO)
            // Only to have seams in so small a volume: by default the budgets decide.
            .withBrickExtent(new Extent(SIDE, 9, 9));
    for (int i = 0; i < ROUNDS; i++) {
      round.map(gpu, Deconvolution::improve);
    }
    return voxels;
  }

  private static void improve(Brick<Volume3D> brick) {
    Volume3D estimate = brick.inputWithHalo(0);
    Volume3D observed = brick.inputWithHalo(1);
    Volume3D ratio = brick.scratchWithHalo(0);
    blur(estimate, ratio);
    Ops.evaluate(List.of(observed, ratio), ratio, "b > 0 ? a / b : 0");
    blur(ratio, brick.outputWithHalo());
    Ops.evaluate(List.of(brick.output(), brick.input(0)), brick.output(), "a * b");
  }

  /** The boundary here is the brick's own, and reaches only the halo, which is thrown away. */
  private static void blur(Volume3D in, Volume3D out) {
    Ops.convolve(in, out, ACROSS, ACROSS, ALONG_Z, Boundary.NEAREST);
  }

  /** The same rounds in plain Java, on the whole volume. */
  private static float[] deconvolveOnHost(float[] observed) {
    float[] estimate = observed.clone();
    for (int round = 0; round < ROUNDS; round++) {
      float[] ratio = blurOnHost(estimate);
      for (int i = 0; i < ratio.length; i++) {
        ratio[i] = observed[i] / ratio[i];
      }
      float[] correction = blurOnHost(ratio);
      for (int i = 0; i < estimate.length; i++) {
        estimate[i] *= correction[i];
      }
    }
    return estimate;
  }

  private static float[] blurOnHost(float[] voxels) {
    float[] alongX = filterOnHost(voxels, ACROSS, 1, 0, 0);
    float[] alongY = filterOnHost(alongX, ACROSS, 0, 1, 0);
    return filterOnHost(alongY, ALONG_Z, 0, 0, 1);
  }

  private static float[] filterOnHost(float[] voxels, double[] weights, int dx, int dy, int dz) {
    int radius = weights.length / 2;
    return CUBE.sample(
        (x, y, z) -> {
          double sum = 0;
          for (int i = -radius; i <= radius; i++) {
            int at = CUBE.index(reflect(x + i * dx), reflect(y + i * dy), reflect(z + i * dz));
            sum += weights[radius + i] * voxels[at];
          }
          return sum;
        });
  }

  private static int reflect(int position) {
    return position < 0 ? -1 - position : Math.min(position, 2 * SIDE - 1 - position);
  }
}
