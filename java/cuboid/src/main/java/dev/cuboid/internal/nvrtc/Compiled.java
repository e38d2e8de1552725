package dev.cuboid.internal.nvrtc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/**
 * The result of a compilation.
 *
 * @param image a cubin, or PTX with no zero byte at its end; {@code Scratch.bytes} adds one
 * @param log warnings, or empty
 * @param loweredNames symbols by name expression
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy on each read.
public record Compiled(byte[] image, boolean cubin, String log, Map<String, String> loweredNames) {
  /** The image as text. */
  public String ptx() {
    if (cubin) {
      throw new IllegalStateException("the image is a cubin");
    }
    return new String(image, UTF_8);
  }
}
