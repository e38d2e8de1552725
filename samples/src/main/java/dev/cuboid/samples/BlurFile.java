package dev.cuboid.samples;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.RawFile;
import dev.cuboid.bricks.BrickException;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import dev.cuboid.ops.Ops;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CancellationException;

/** Blurs a raw file of any size into another, or into itself, a brick at a time. */
public final class BlurFile {
  private static final String USAGE =
      """
      usage: BlurFile INPUT OUTPUT WIDTH HEIGHT DEPTH TYPE SIGMA
      The files are little-endian with no header. TYPE is one of %s.\
      """
          .formatted(Arrays.toString(ElementType.values()));

  private BlurFile() {}

  /** Exits with 2 for wrong arguments, and 1 if the work fails. */
  public static void main(String[] arguments) {
    if (arguments.length != 7) {
      exit(2, USAGE);
    }
    try {
      Extent extent =
          new Extent(
              Integer.parseInt(arguments[2]),
              Integer.parseInt(arguments[3]),
              Integer.parseInt(arguments[4]));
      ElementType type = ElementType.valueOf(arguments[5].toUpperCase(Locale.ROOT));
      blur(
          RawFile.of(Path.of(arguments[0]), extent, type),
          RawFile.of(Path.of(arguments[1]), extent, type),
          Double.parseDouble(arguments[6]));
    } catch (IllegalArgumentException wrong) {
      exit(2, wrong.getMessage() + "\n" + USAGE);
    } catch (BrickException | UncheckedIOException failure) {
      exit(1, "\n" + failure.getMessage());
    } catch (CancellationException cancelled) {
      System.err.println("\nCancelled.");
    }
  }

  private static void blur(RawFile input, RawFile output, double sigma) {
    Halo halo = Halo.of(Ops.gaussianRadius(sigma));
    try (Device gpu = Device.open();
        CtrlC ctrlC = new CtrlC()) {
      System.out.println("Blurring " + input + " on " + gpu.name());
      Bricks.in3D()
          .withInput(BrickStore.of(input), halo, Boundary.REFLECT)
          .withOutput(BrickStore.of(output), halo)
          .withProgress(new ProgressBar())
          .withCancellation(ctrlC::wasPressed)
          .map(
              gpu,
              brick ->
                  Ops.gaussian(
                      brick.inputWithHalo(), brick.outputWithHalo(), sigma, Boundary.REFLECT));
      System.out.println("Wrote " + output.path());
    }
  }

  private static void exit(int status, String message) {
    System.err.println(message);
    System.exit(status);
  }
}
