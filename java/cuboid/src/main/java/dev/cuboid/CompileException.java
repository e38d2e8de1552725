package dev.cuboid;

import dev.cuboid.internal.compile.Headers;
import dev.cuboid.internal.nvrtc.NvrtcException;
import dev.cuboid.internal.nvrtc.Source;
import java.util.regex.Pattern;

/** CUDA C++ did not compile. The message holds the log, with the source's own line numbers. */
public final class CompileException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final Pattern FILE_NAME = Pattern.compile("[^\\n;{}]+\\.cuh?");

  /** The compiler's diagnostics. */
  private final String log;

  CompileException(NvrtcException failure, Source source) {
    super(failure.getMessage() + hint(source.text(), failure.log()));
    this.log = failure.log();
  }

  private static String hint(String text, String log) {
    if (FILE_NAME.matcher(text.strip()).matches()) {
      return "\nHint: a String is the source itself; to compile a file, pass its Path.";
    } else if (log.contains("::") && text.contains("cuboid::") && !text.contains(Headers.NAME)) {
      return "\nHint: names in cuboid:: need #include <cuboid.cuh>.";
    }
    return "";
  }

  /** Returns the compiler's diagnostics. */
  public String log() {
    return log;
  }
}
