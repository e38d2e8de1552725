package dev.cuboid.internal.nvrtc;

import dev.cuboid.internal.natives.Nvrtc;
import dev.cuboid.internal.natives.Scratch;

/** A failure of NVRTC. Each public API turns it into its own exception. */
public final class NvrtcException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** NVRTC_ERROR_COMPILATION: the source is wrong. */
  static final int COMPILATION = 6;

  private final int code;
  private final String log;

  NvrtcException(String action, int code, String log) {
    this(action, code, log, "");
  }

  /** {@code advice} is empty, or whole sentences. */
  NvrtcException(String action, int code, String log, String advice) {
    super(
        action
            + " failed with "
            + name(code)
            + (log.isBlank() ? "" : ":\n" + log.strip())
            + (advice.isEmpty() ? "" : "\nHint: " + advice));
    this.code = code;
    this.log = log;
  }

  static void check(int code, String call) {
    if (code != 0) {
      throw new NvrtcException(call, code, "");
    }
  }

  private static String name(int code) {
    return Scratch.readString(Nvrtc.nvrtcGetErrorString(code));
  }

  /** The nvrtcResult. */
  public int code() {
    return code;
  }

  /** The compiler's diagnostics, which are also in the message. */
  public String log() {
    return log;
  }
}
