package dev.cuboid.internal.nvrtc;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/**
 * A file on disk that a source includes, directly or not, and the name it is included by.
 *
 * @param path the same however the file is reached. Only the links among its folders are resolved,
 *     since a file that is a link includes the neighbours of the link.
 */
record IncludedFile(String name, Path path, String text) {
  /**
   * Follows every {@code #include} of a literal name, whatever conditions surround it. A file is
   * listed once for each of its names, and one name may stand for several files.
   */
  static List<IncludedFile> allOf(Source source) {
    return new IncludeSearch(source, name -> true).all();
  }

  /** As {@link #allOf}, but leaves out NVIDIA's headers, which are many and large. */
  static List<IncludedFile> usersOf(Source source) {
    List<Path> folders = IncludeOptions.of(source.options()).paths();
    Predicate<HeaderSet> installed = set -> folders.stream().anyMatch(set::isIn);
    return new IncludeSearch(source, name -> HeaderSet.of(name).filter(installed).isEmpty()).all();
  }
}
