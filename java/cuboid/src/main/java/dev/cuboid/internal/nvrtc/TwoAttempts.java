package dev.cuboid.internal.nvrtc;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;

/**
 * Compiles a source that may have been written for NVRTC or for nvcc.
 *
 * <p>The two cannot share one environment. A source for NVRTC often defines for itself what NVRTC
 * lacks, such as {@code M_PI_4}, {@code UINT16_MAX} or {@code std::min}. With the standard library
 * present that is an error or, behind an {@code #ifndef}, a silent change of type. So the first
 * attempt declares little, and a source that passes it never meets the rest. The second offers what
 * nvcc does: the standard library, and functions and variables that are not marked {@code
 * __device__}. An attempt that fails ends in the compiler's front end, and so costs little.
 *
 * @param source with the headers and options under which it compiled
 */
public record TwoAttempts(Source source, Compiled compiled) {
  /** Throws {@link NvrtcException} if both attempts fail. */
  public static TwoAttempts compile(Source given, Architecture architecture) {
    try {
      return attempt(StandInHeaders.addTo(given, StandInHeaders.TEXTS), architecture);
    } catch (NvrtcException first) {
      if (first.code() != NvrtcException.COMPILATION) {
        throw first;
      }
      try {
        List<String> forDevice = List.of("--device-as-default-execution-space");
        return attempt(StandardHeaders.addTo(given).withOptions(forDevice), architecture);
      } catch (NvrtcException second) {
        // If the second mended nothing, its further errors are clashes with the source's own names.
        throw errorsOf(second).containsAll(errorsOf(first)) ? first : second;
      }
    }
  }

  private static Set<String> errorsOf(NvrtcException failure) {
    return failure.log().lines().filter(line -> line.contains("error:")).collect(toSet());
  }

  private static TwoAttempts attempt(Source source, Architecture architecture) {
    return new TwoAttempts(source, CudaCompiler.compile(source, architecture));
  }
}
