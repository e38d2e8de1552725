package dev.cuboid.internal.runtime;

import dev.cuboid.internal.natives.NativeLibrary;
import dev.cuboid.internal.raw.Outcomes;
import dev.cuboid.jcuda.driver.CUresult;
import dev.cuboid.jcuda.runtime.cudaError;
import java.util.Locale;

/** The names and descriptions of the runtime's errors. */
public final class ErrorTexts {
  private static final String UNKNOWN = "unrecognized error code";

  private ErrorTexts() {}

  public static String name(int error) {
    String name = cudaError.stringFor(error);
    return name.contains(" ") ? UNKNOWN : name;
  }

  /** The driver's words, or the name spelt out for an error that only the runtime has. */
  public static String description(int error) {
    NativeLibrary.load();
    if (!CUresult.stringFor(error).contains(" ")) {
      return Outcomes.driverWords(error);
    }
    String words = name(error).replaceFirst("^cudaError", "");
    return words.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
  }
}
