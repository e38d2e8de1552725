package dev.cuboid.samples.objects;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Compiles a file as an editor on Windows saves it: a byte-order mark, CRLF, spaces in its name.
 */
public final class KernelFromFile {
  private static final String SOURCE =
      """
      \uFEFF// Erhöht jedes Pixel um 1
      #include <cuboid.cuh>
      __global__ void increment(cuboid::View2D<float> image) {
        int2 p = cuboid::index2D();
        if (image.contains(p)) image(p) += 1;
      }\
      """;

  private KernelFromFile() {}

  public static void main(String[] arguments) throws IOException {
    float[][] rows = new float[120][160];
    Path file = Files.createTempFile("my kernel ", ".cu");
    try (Device gpu = Device.open();
        Array2D image = Array2D.of(gpu, rows, 160, 120)) {
      Files.writeString(file, SOURCE.replace("\n", "\r\n"));
      gpu.compile(file).kernel("increment").launch(image.extent(), image);
      image.download(rows);
      Check.equal("the last pixel", 1, rows[119][159]);
    } finally {
      Files.delete(file);
    }
  }
}
