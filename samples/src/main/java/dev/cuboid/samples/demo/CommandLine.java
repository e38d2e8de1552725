package dev.cuboid.samples.demo;

import dev.cuboid.RawFile;
import dev.cuboid.samples.Arguments;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The demo's arguments, which describe a raw volume or are empty. */
final class CommandLine {
  private static final String USAGE =
      "demo [FILE WIDTH HEIGHT DEPTH TYPE [--big-endian] [--header BYTES]]";

  private CommandLine() {}

  static Optional<RawFile> parse(List<String> words) {
    if (words.isEmpty()) {
      return Optional.empty();
    }
    Arguments arguments = new Arguments(USAGE, words);
    RawFile file =
        RawFile.of(Path.of(arguments.word("FILE")), arguments.extent(), arguments.type());
    while (arguments.hasMore()) {
      String option = arguments.word("an option");
      file =
          switch (option) {
            case "--big-endian" -> file.withByteOrder(ByteOrder.BIG_ENDIAN);
            case "--header" -> file.withHeaderBytes(arguments.wholeNumber("BYTES"));
            default -> throw arguments.mistake("unknown option " + option);
          };
    }
    return Optional.of(file);
  }
}
