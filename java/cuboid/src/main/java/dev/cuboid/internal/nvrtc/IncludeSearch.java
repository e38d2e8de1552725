package dev.cuboid.internal.nvrtc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Looks for files as NVRTC does. A header in memory comes first, by its exact name. A name in
 * quotes is then looked for beside the text that includes it, and any name in the options' folders.
 * A text in memory lies where its own name says, seen from the working folder.
 */
final class IncludeSearch {
  /** The groups are all that precedes the name's opening quote or bracket, that, and the name. */
  static final Pattern INCLUDE =
      Pattern.compile("(?m)^(\uFEFF?[ \\t]*#[ \\t]*include[ \\t]*)([\"<])([^\">\\r\\n]+)[\">]");

  private final Source source;
  private final IncludeOptions options;
  private final List<Path> searchPath;
  private final Predicate<String> wanted;
  private final Map<List<String>, Optional<IncludedFile>> tried = new HashMap<>();

  IncludeSearch(Source source, Predicate<String> wanted) {
    this.source = source;
    this.options = IncludeOptions.of(source.options());
    this.searchPath = options.paths();
    this.wanted = wanted;
  }

  List<IncludedFile> all() {
    List<IncludedFile> found = new ArrayList<>();
    Set<IncludedFile> seen = new HashSet<>();
    options.preIncluded().stream()
        .flatMap(name -> findPreIncluded(name).stream())
        .filter(seen::add)
        .forEach(found::add);
    includedBy(source.name(), source.text()).filter(seen::add).forEach(found::add);
    source
        .headers()
        .forEach((name, text) -> includedBy(name, text).filter(seen::add).forEach(found::add));
    for (int i = 0; i < found.size(); i++) {
      IncludedFile file = found.get(i);
      includedBy(file.path().toString(), file.text()).filter(seen::add).forEach(found::add);
    }
    return found;
  }

  /** The files that the text of that name or path includes itself. */
  Stream<IncludedFile> includedBy(String includer, String text) {
    return INCLUDE.matcher(text).results().flatMap(include -> find(includer, include).stream());
  }

  /** The file that a match of {@link #INCLUDE} means in the text of that name or path. */
  Optional<IncludedFile> find(String includer, MatchResult include) {
    return find(includer, include.group(3), include.group(2).equals("\""));
  }

  Optional<IncludedFile> findPreIncluded(String name) {
    return find("", name, true);
  }

  private Optional<IncludedFile> find(String includer, String name, boolean isQuoted) {
    if (source.headers().containsKey(name) || !wanted.test(name)) {
      return Optional.empty();
    }
    int endOfFolder = Math.max(includer.lastIndexOf('/'), includer.lastIndexOf('\\')) + 1;
    Stream<String> beside = isQuoted ? Stream.of(includer.substring(0, endOfFolder)) : Stream.of();
    return Stream.concat(beside, searchPath.stream().map(Path::toString))
        .flatMap(
            folder ->
                tried.computeIfAbsent(List.of(folder, name), key -> read(folder, name)).stream())
        .findFirst();
  }

  private static Optional<IncludedFile> read(String folder, String name) {
    try {
      Path file = Path.of(folder).resolve(name).toAbsolutePath();
      if (!Files.isRegularFile(file)) {
        return Optional.empty();
      }
      Path path = file.resolveSibling(".").toRealPath().resolve(file.getFileName());
      return Optional.of(new IncludedFile(name, path, Source.readText(file)));
    } catch (IOException | InvalidPathException unreadable) {
      // If the file is really included, the compiler reports it with its line.
      return Optional.empty();
    }
  }
}
