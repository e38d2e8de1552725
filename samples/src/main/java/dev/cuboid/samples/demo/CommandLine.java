package dev.cuboid.samples.demo;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.RawFile;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The demo's arguments, which describe a raw volume or are empty. */
final class CommandLine {
  private static final String USAGE =
      "usage: demo [FILE WIDTH HEIGHT DEPTH TYPE [--big-endian] [--header BYTES]]\nTYPE is one of "
          + Arrays.toString(ElementType.values()).toLowerCase(Locale.ROOT);
  private static final int POSITIONAL = 5;

  private CommandLine() {}

  static Optional<RawFile> parse(List<String> arguments) {
    if (arguments.isEmpty()) {
      return Optional.empty();
    }
    if (arguments.size() < POSITIONAL) {
      throw mistake("a volume takes 5 arguments, not " + arguments.size());
    }
    Extent extent = new Extent(number(arguments, 1), number(arguments, 2), number(arguments, 3));
    RawFile file = RawFile.of(Path.of(arguments.get(0)), extent, type(arguments.get(4)));
    for (int i = POSITIONAL; i < arguments.size(); i++) {
      file =
          switch (arguments.get(i)) {
            case "--big-endian" -> file.withByteOrder(ByteOrder.BIG_ENDIAN);
            case "--header" -> file.withHeaderBytes(number(arguments, ++i));
            default -> throw mistake("unknown option " + arguments.get(i));
          };
    }
    return Optional.of(file);
  }

  private static int number(List<String> arguments, int index) {
    String text = index < arguments.size() ? arguments.get(index) : "";
    if (!text.matches("[0-9]{1,9}")) {
      throw mistake(
          "expected a whole number after " + arguments.get(index - 1) + ", not \"" + text + "\"");
    }
    return Integer.parseInt(text);
  }

  private static ElementType type(String name) {
    return Arrays.stream(ElementType.values())
        .filter(type -> type.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> mistake("unknown type " + name));
  }

  private static IllegalArgumentException mistake(String what) {
    return new IllegalArgumentException(what + "\n" + USAGE);
  }
}
