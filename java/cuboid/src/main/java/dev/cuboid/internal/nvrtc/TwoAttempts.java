package dev.cuboid.internal.nvrtc;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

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
 * <p>A missing macro fails no {@code #if}, so the first attempt also has the {@link TestedMacros}.
 *
 * @param source with the headers and options under which it compiled
 */
public record TwoAttempts(Source source, Compiled compiled) {
  private static final Pattern OTHER_INT64 =
      Pattern.compile("invalid redeclaration of type name \"u?int(?:64|ptr)_t\"");

  /** Throws {@link NvrtcException} if both attempts fail. */
  public static TwoAttempts compile(Source given, Architecture architecture) {
    TestedMacros tested = new TestedMacros(given);
    try {
      return attempt(tested.addWithStandIns(StandardHeaders.quietenCmath(given)), architecture);
    } catch (NvrtcException first) {
      if (first.code() != NvrtcException.COMPILATION) {
        throw first;
      }
      try {
        return withWholeLibrary(given, architecture);
      } catch (NvrtcException second) {
        // If the second mended nothing, its further errors are clashes with the source's own names.
        NvrtcException failure = errorsOf(second).containsAll(errorsOf(first)) ? first : second;
        return withoutMacros(given, tested, architecture).orElseThrow(() -> failure);
      }
    }
  }

  /**
   * Here {@code int64_t} is what it is under nvcc, unless the source or a header such as NVIDIA's
   * cuda_pipeline.h defines it as {@code long long}, which only the compiler can tell.
   */
  private static TwoAttempts withWholeLibrary(Source given, Architecture architecture) {
    Source source =
        StandardHeaders.addTo(given).withOptions(List.of("--device-as-default-execution-space"));
    try {
      return attempt(source, architecture);
    } catch (NvrtcException failure) {
      if (!OTHER_INT64.matcher(failure.log()).find()) {
        throw failure;
      }
      return attempt(source.withOptions(List.of("-DCUBOID_INT64_IS_LONG_LONG=1")), architecture);
    }
  }

  /**
   * A source for NVRTC may rely on a macro's absence, as when {@code #ifdef CUDA_VERSION} guards
   * its host code. Such a source compiles without the macros that it tests, and with a warning.
   */
  private static Optional<TwoAttempts> withoutMacros(
      Source given, TestedMacros tested, Architecture architecture) {
    try {
      return tested.isEmpty()
          ? Optional.empty()
          : Optional.of(attempt(tested.addWarningWithStandIns(given), architecture));
    } catch (NvrtcException failsAnyway) {
      return Optional.empty();
    }
  }

  private static Set<String> errorsOf(NvrtcException failure) {
    return failure.log().lines().filter(line -> line.contains("error:")).collect(toSet());
  }

  private static TwoAttempts attempt(Source source, Architecture architecture) {
    return new TwoAttempts(source, CudaCompiler.compile(source, architecture));
  }
}
