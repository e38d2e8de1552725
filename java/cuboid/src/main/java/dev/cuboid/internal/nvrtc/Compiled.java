package dev.cuboid.internal.nvrtc;

import java.util.Map;

/**
 * The result of a compilation.
 *
 * @param image a cubin, or PTX with no zero byte at its end; {@code Scratch.bytes} adds one
 * @param ptx the image as text, or what the cubin was made from
 * @param log warnings, or empty
 * @param loweredNames symbols by name expression
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy on each read.
public record Compiled(
    byte[] image, boolean cubin, String ptx, String log, Map<String, String> loweredNames) {}
