package dev.cuboid.tests.loading;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import java.util.Arrays;

/** The least program that needs both native libraries. It prints why they did not load. */
public final class RoundTrip {
  static final String SUCCESS = "[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]";

  private RoundTrip() {}

  public static void main(String[] arguments) {
    if (arguments.length > 0) {
      Thread.currentThread().interrupt();
    }
    boolean available = Device.isAvailable();
    try (Device gpu = Device.open();
        Array2D image = Array2D.of(gpu, new float[] {1, 2, 3, 4, 5, 6}, 3, 2)) {
      System.out.println(Arrays.toString(image.toFloatArray()));
    } catch (UnsatisfiedLinkError error) {
      System.out.println("available: " + available + "; " + error.getMessage());
    }
  }
}
