package dev.cuboid.internal.nvrtc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A file on disk that a source includes, directly or not, and the name it is included by. */
record IncludedFile(String name, Path folder, String text) {
  private static final Pattern INCLUDE =
      Pattern.compile("(?m)^\uFEFF?[ \\t]*#[ \\t]*include[ \\t]*[\"<]([^\">\\r\\n]+)");
  private static final Pattern INCLUDE_PATH = Pattern.compile("(?:--include-path=|-I[= ]?)(.+)");

  /** Follows every {@code #include} of a literal name, whatever conditions surround it. */
  static List<IncludedFile> allOf(Source source) {
    List<Path> searchPath =
        source.options().stream()
            .map(INCLUDE_PATH::matcher)
            .filter(Matcher::matches)
            .map(option -> Path.of(option.group(1)))
            .toList();
    List<IncludedFile> found = new ArrayList<>();
    Set<String> seen = new HashSet<>(source.headers().keySet());
    source.texts().forEach(text -> follow(text, searchPath, seen, found));
    for (int i = 0; i < found.size(); i++) {
      IncludedFile file = found.get(i);
      List<Path> folders = Stream.concat(Stream.of(file.folder), searchPath.stream()).toList();
      follow(file.text, folders, seen, found);
    }
    return found;
  }

  private static void follow(
      String text, List<Path> folders, Set<String> seen, List<IncludedFile> found) {
    INCLUDE
        .matcher(text)
        .results()
        .map(include -> include.group(1))
        .filter(seen::add)
        .flatMap(name -> folders.stream().flatMap(folder -> read(folder, name)).limit(1))
        .forEach(found::add);
  }

  private static Stream<IncludedFile> read(Path folder, String name) {
    try {
      Path file = folder.resolve(name).toAbsolutePath();
      return Files.isRegularFile(file)
          ? Stream.of(new IncludedFile(name, file.resolveSibling("."), Source.readText(file)))
          : Stream.empty();
    } catch (IOException | InvalidPathException unreadable) {
      // If the file is really included, the compiler reports it with its line.
      return Stream.empty();
    }
  }
}
