package dev.cuboid.tests.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Shows what a test has left on disk. */
public final class Folders {
  private Folders() {}

  /** The names of all that a folder holds, hidden files too, in sorted order. */
  public static List<String> namesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }
}
