package dev.cuboid.internal.nvrtc;

import java.util.List;

/**
 * Writes out the macros of {@code <cstdint>} and {@code <cinttypes>}, which follow one pattern.
 * Each process that compiles runs this once, so it avoids lambdas and {@code +}, whose first use is
 * slow.
 */
final class IntegerMacros {
  private static final List<Integer> WIDTHS = List.of(8, 16, 32, 64);

  /** With no more suffix than they have, the last two literals are a ptrdiff_t and a size_t. */
  private static final String IRREGULAR =
      """
      #if defined(__LP64__) && !defined(CUBOID_INT64_IS_LONG_LONG)
      #define INT64_C(value) value##L
      #define UINT64_C(value) value##UL
      #else
      #define INT64_C(value) value##LL
      #define UINT64_C(value) value##ULL
      #endif
      #define INT8_C(value) value
      #define UINT8_C(value) value
      #define INT16_C(value) value
      #define UINT16_C(value) value
      #define INT32_C(value) value
      #define UINT32_C(value) value##U
      #define INTMAX_C(value) INT64_C(value)
      #define UINTMAX_C(value) UINT64_C(value)
      #define PTRDIFF_MIN (-PTRDIFF_MAX - 1)
      #define PTRDIFF_MAX 9223372036854775807
      #define SIZE_MAX 18446744073709551615U
      """;

  private static final String LIMITS =
      """
      #define INT{type}_MIN (-INT{bits}_C({signed}) - 1)
      #define INT{type}_MAX INT{bits}_C({signed})
      #define UINT{type}_MAX UINT{bits}_C({unsigned})
      """;

  private static final String FORMAT = "#define PRI{kind}{type} \"{length}{kind}\"\n";

  private IntegerMacros() {}

  /** The limits and the makers of constants. Each works in an {@code #if}, and has its C type. */
  static String ofStdint() {
    StringBuilder text = new StringBuilder(IRREGULAR);
    for (int bits : WIDTHS) {
      long allOnes = -1L >>> (Long.SIZE - bits);
      String limits =
          LIMITS
              .replace("{bits}", String.valueOf(bits))
              .replace("{signed}", String.valueOf(allOnes >>> 1))
              .replace("{unsigned}", Long.toUnsignedString(allOnes));
      for (String type : typesOf(bits)) {
        text.append(limits.replace("{type}", type));
      }
    }
    // libcu++'s own definitions may have another type, or be unfit for an #if.
    return text.toString().replaceAll("#define (\\w+)", "#undef $1\n$0");
  }

  /** The formats for {@code printf}, to which a kernel passes every narrower integer as an int. */
  static String ofInttypes() {
    StringBuilder text = new StringBuilder();
    for (int bits : WIDTHS) {
      String format = FORMAT.replace("{length}", bits == Long.SIZE ? "ll" : "");
      for (String type : typesOf(bits)) {
        for (String kind : List.of("d", "i", "o", "u", "x", "X")) {
          text.append(format.replace("{kind}", kind).replace("{type}", type.replace("_", "")));
        }
      }
    }
    return text.toString();
  }

  /** What follows INT in the macros of the types that have so many bits. */
  private static List<String> typesOf(int bits) {
    String width = String.valueOf(bits);
    return bits == Long.SIZE
        ? List.of("64", "_LEAST64", "_FAST64", "PTR", "MAX")
        : List.of(width, "_LEAST".concat(width), "_FAST".concat(width));
  }
}
