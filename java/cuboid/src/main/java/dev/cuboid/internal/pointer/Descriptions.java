package dev.cuboid.internal.pointer;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The text of {@code toString} and {@code stringFor} in the generated classes. */
public final class Descriptions {
  private static final String INVALID = "INVALID ";

  private Descriptions() {}

  public static String oneLine(Object owner, @Nullable Object... namesAndValues) {
    String name = owner.getClass().getSimpleName();
    return join(new StringJoiner(",", name + "[", "]"), namesAndValues);
  }

  public static String manyLines(Object owner, @Nullable Object... namesAndValues) {
    String name = owner.getClass().getSimpleName();
    return join(new StringJoiner("\n    ", name + ":\n    ", ""), namesAndValues);
  }

  private static String join(StringJoiner text, @Nullable Object[] namesAndValues) {
    for (int i = 0; i < namesAndValues.length; i += 2) {
      // deepToString spells out arrays of every type, at the price of a pair of brackets.
      String value = Arrays.deepToString(new Object[] {namesAndValues[i + 1]});
      text.add(namesAndValues[i] + "=" + value.substring(1, value.length() - 1));
    }
    return text.toString();
  }

  public static String invalid(String type, int value) {
    return INVALID + type + ": " + value;
  }

  /** Names the bits of a value that has no name of its own. */
  public static String flags(String type, int value, IntFunction<String> names) {
    if (Integer.bitCount(value) < 2) {
      return invalid(type, value);
    }
    int lowest = Integer.lowestOneBit(value);
    String text = names.apply(lowest) + " " + names.apply(value - lowest);
    return text.contains(INVALID) ? invalid(type, value) : text;
  }
}
