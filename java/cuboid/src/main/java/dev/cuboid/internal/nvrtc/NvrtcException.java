package dev.cuboid.internal.nvrtc;

import dev.cuboid.internal.natives.Nvrtc;
import dev.cuboid.internal.natives.Scratch;

/** A failure of NVRTC. Each public API turns it into its own exception. */
public final class NvrtcException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int code;
  private final String log;

  NvrtcException(String action, int code, String log) {
    super(action + " failed with " + name(code) + (log.isBlank() ? "" : ":\n" + log.strip()));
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
