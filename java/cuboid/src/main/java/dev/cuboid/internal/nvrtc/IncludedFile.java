package dev.cuboid.internal.nvrtc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A file on disk that a source includes, directly or not, and the name it is included by. */
record IncludedFile(String name, Path folder, String text) {
  private static final Pattern INCLUDE =
      Pattern.compile("(?m)^\uFEFF?[ \\t]*#[ \\t]*include[ \\t]*([\"<])([^\">\\r\\n]+)");

  /** Follows every {@code #include} of a literal name, whatever conditions surround it. */
  static List<IncludedFile> allOf(Source source) {
    return follow(source, new HashSet<>(source.headers().keySet())::add);
  }

  /** As {@link #allOf}, but leaves out NVIDIA's headers, which are many and large. */
  static List<IncludedFile> usersOf(Source source) {
    List<Path> folders = IncludeOptions.of(source.options()).paths();
    Set<String> seen = new HashSet<>(source.headers().keySet());
    Predicate<HeaderSet> installed = set -> folders.stream().anyMatch(set::isIn);
    return follow(source, name -> seen.add(name) && HeaderSet.of(name).filter(installed).isEmpty());
  }

  private static List<IncludedFile> follow(Source source, Predicate<String> wanted) {
    List<Path> searchPath = IncludeOptions.of(source.options()).paths();
    List<IncludedFile> found = new ArrayList<>();
    source.texts().forEach(text -> found.addAll(includedBy(text, searchPath, searchPath, wanted)));
    for (int i = 0; i < found.size(); i++) {
      IncludedFile file = found.get(i);
      List<Path> folders = Stream.concat(Stream.of(file.folder), searchPath.stream()).toList();
      found.addAll(includedBy(file.text, folders, searchPath, wanted));
    }
    return found;
  }

  /** Only a name in quotes is also looked for beside the file that includes it. */
  private static List<IncludedFile> includedBy(
      String text, List<Path> forQuotes, List<Path> forAngles, Predicate<String> wanted) {
    return INCLUDE
        .matcher(text)
        .results()
        .filter(include -> wanted.test(include.group(2)))
        .flatMap(
            include ->
                (include.group(1).equals("<") ? forAngles : forQuotes)
                    .stream().flatMap(folder -> read(folder, include.group(2))).limit(1))
        .toList();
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
