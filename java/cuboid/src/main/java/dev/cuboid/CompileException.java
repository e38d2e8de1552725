package dev.cuboid;

import dev.cuboid.internal.nvrtc.NvrtcException;

/** CUDA C++ did not compile. The message holds the log, with the source's own line numbers. */
public final class CompileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The compiler's diagnostics. */
  private final String log;

  CompileException(NvrtcException failure) {
    super(failure.getMessage());
    this.log = failure.log();
  }

  /** Returns the compiler's diagnostics. */
  public String log() {
    return log;
  }
}
