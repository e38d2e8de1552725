package dev.cuboid.samples.applications;

import dev.cuboid.Array2D;
import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.Kernel;
import dev.cuboid.Sampling;
import dev.cuboid.Texture;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Ops;
import java.util.List;

/**
 * Reconstructs a CT scan of parallel rays. Each X-ray image is sharpened along its rows, read
 * through a 2D texture, and added to every voxel that its rays crossed.
 */
public final class BackProjection {
  private static final String SOURCE =
      """
      #include <cuboid.cuh>
      __global__ void smear(cuboid::Texture2D<float> image, cuboid::View3D<float> volume,
                            float cosine, float sine, float weight) {
        int3 p = cuboid::index3D();
        if (!volume.contains(p)) return;
        float x = p.x - 0.5f * (volume.width() - 1);
        float y = p.y - 0.5f * (volume.height() - 1);
        float column = x * cosine + y * sine + 0.5f * (image.width() - 1);
        volume(p) += weight * image(column, p.z);
      }\
      """;

  private static final int SIDE = 20;
  private static final int ANGLES = 24;

  /** The detector is wider than the volume's diagonal, so it sees every voxel. */
  private static final int COLUMNS = 32;

  /** What is scanned: two soft balls, placed so that no mirror image or rotation looks alike. */
  private static final List<Ball> PHANTOM =
      List.of(new Ball(-3, 1, 7, 2.5, 1), new Ball(3, -2, 12, 2, 0.5));

  /** A Gaussian density, whose x and y count from the axis of rotation. */
  private record Ball(double x, double y, double z, double sigma, double peak) {
    double density(double atX, double atY, double atZ) {
      return peak * bell(atX - x) * bell(atY - y) * bell(atZ - z);
    }

    /** The integral of the density along a ray that passes the axis at a distance. */
    double shadow(double angle, double distance, double atZ) {
      double centre = x * Math.cos(angle) + y * Math.sin(angle);
      return peak * sigma * Math.sqrt(2 * Math.PI) * bell(distance - centre) * bell(atZ - z);
    }

    private double bell(double offset) {
      return Math.exp(-offset * offset / (2 * sigma * sigma));
    }
  }

  private BackProjection() {}

  public static void main(String[] arguments) {
    float[] reconstructed;
    try (Device gpu = Device.open()) {
      reconstructed = reconstruct(gpu);
    }
    double axis = (SIDE - 1) / 2.0;
    Cube.Field density =
        (x, y, z) -> PHANTOM.stream().mapToDouble(b -> b.density(x - axis, y - axis, z)).sum();
    // Interpolating between the detector's pixels lowers the peaks a little.
    Cube.check("The reconstruction", new Cube(SIDE).sample(density), reconstructed, 0.03);
  }

  private static float[] reconstruct(Device gpu) {
    Kernel smear = gpu.compile(SOURCE).kernel("smear");
    double[] ramp = rampFilter();
    double[] unchanged = {1};
    float weight = (float) (Math.PI / ANGLES);

    // One texture serves all angles: it sees whatever its image holds when a kernel runs.
    try (Volume3D volume = Volume3D.zeros(gpu, SIDE, SIDE, SIDE);
        Array2D measured = Array2D.zeros(gpu, COLUMNS, SIDE);
        Array2D filtered = Array2D.like(measured);
        Texture texture = filtered.texture(Sampling.linear().withBorder(0))) {
      for (int i = 0; i < ANGLES; i++) {
        double angle = Math.PI * i / ANGLES;
        measured.upload(xRay(angle));
        Ops.convolve(measured, filtered, ramp, unchanged, Boundary.constant(0));
        float cosine = (float) Math.cos(angle);
        float sine = (float) Math.sin(angle);
        smear.launch(volume.extent(), texture, volume, cosine, sine, weight);
      }
      return volume.toFloatArray();
    }
  }

  /** The Ram-Lak filter, which undoes the blur of smearing. */
  private static double[] rampFilter() {
    int radius = COLUMNS - 1;
    double[] weights = new double[2 * radius + 1];
    weights[radius] = 0.25;
    for (int odd = 1; odd <= radius; odd += 2) {
      weights[radius - odd] = -1 / Math.pow(Math.PI * odd, 2);
      weights[radius + odd] = weights[radius - odd];
    }
    return weights;
  }

  /** Stands in for the scanner. */
  private static float[] xRay(double angle) {
    float[] pixels = new float[COLUMNS * SIDE];
    for (Ball ball : PHANTOM) {
      for (int z = 0; z < SIDE; z++) {
        for (int column = 0; column < COLUMNS; column++) {
          double distance = column - (COLUMNS - 1) / 2.0;
          pixels[column + COLUMNS * z] += (float) ball.shadow(angle, distance, z);
        }
      }
    }
    return pixels;
  }
}
