package dev.cuboid.internal.pointer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cuboid.internal.natives.Scratch;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;

/** The text in the {@code char} arrays of structs, in UTF-8. */
public final class CharArrays {
  private CharArrays() {}

  /** Reads a {@code char} array, up to its first zero. */
  public static String decode(byte[] field) {
    return Scratch.decode(ByteBuffer.wrap(field));
  }

  /** Fills a {@code char} array inside a struct, leaving at least one zero at its end. */
  public static void encode(String text, byte[] field) {
    Arrays.fill(field, (byte) 0);
    ByteBuffer room = ByteBuffer.wrap(field, 0, field.length - 1);
    UTF_8.newEncoder().encode(CharBuffer.wrap(text), room, true);
  }
}
