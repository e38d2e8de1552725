package dev.cuboid.internal.raw;

import dev.cuboid.internal.natives.Scratch;
import org.jspecify.annotations.Nullable;

/** Passes strings, in UTF-8. */
public final class TextArguments {
  private TextArguments() {}

  /** A {@code const char*}, or 0 for null. */
  public static long in(Call call, @Nullable String text, String argument) {
    if (text == null) {
      return 0;
    }
    if (text.indexOf('\0') >= 0) {
      throw call.refusal(argument, "has a zero character at index " + text.indexOf('\0'));
    }
    return call.scratch().string(text);
  }

  /** A {@code const char**} that the driver points at a string of its own. */
  public static long out(Call call, @Nullable String[] result, String argument) {
    ArrayArguments.checkLength(call, result.length, 1, argument);
    long slot = call.scratch().allocate(Long.BYTES);
    call.afterwards(
        () -> {
          long text = call.scratch().getLong(slot);
          result[0] = text == 0 ? null : Scratch.readString(text);
        });
    return slot;
  }

  /** A {@code char*} that the driver fills with up to {@code capacity} bytes. */
  public static long out(Call call, String[] result, int capacity, String argument) {
    ArrayArguments.checkLength(call, result.length, 1, argument);
    long text = call.scratch().allocate(capacity);
    call.onSuccess(() -> result[0] = call.scratch().getString(text, capacity));
    return text;
  }
}
