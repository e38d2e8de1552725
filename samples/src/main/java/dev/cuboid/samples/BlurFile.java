package dev.cuboid.samples;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.DriverException;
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
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Blurs a raw file of any size into another, or into itself, a brick at a time. */
public final class BlurFile {
  private static final String USAGE =
      """
      blur INPUT OUTPUT WIDTH HEIGHT DEPTH TYPE SIGMA
      The files are little-endian with no header.\
      """;

  private BlurFile() {}

  /** Exits with 2 for wrong arguments, and 1 if the work fails. */
  public static void main(String[] words) {
    try {
      run(new Arguments(USAGE, List.of(words)));
    } catch (IllegalArgumentException wrong) {
      exit(2, wrong.getMessage());
    } catch (BrickException
        | DriverException
        | UncheckedIOException
        | UnsatisfiedLinkError failure) {
      exit(1, "\n" + failure.getMessage());
    } catch (CancellationException cancelled) {
      System.err.println("\nCancelled.");
    }
  }

  private static void run(Arguments arguments) {
    Path input = Path.of(arguments.word("INPUT"));
    Path output = Path.of(arguments.word("OUTPUT"));
    Extent extent = arguments.extent();
    ElementType type = arguments.type();
    double sigma = arguments.decimal("SIGMA");
    if (arguments.hasMore()) {
      throw arguments.mistake("nothing may follow SIGMA");
    }
    blur(RawFile.of(input, extent, type), RawFile.of(output, extent, type), sigma);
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

  private static void exit(int status, @Nullable String message) {
    System.err.println(message);
    System.exit(status);
  }
}
