package dev.cuboid.internal.compile;

import dev.cuboid.internal.nvrtc.HeaderSearch;
import dev.cuboid.internal.nvrtc.HeaderSet;
import dev.cuboid.internal.nvrtc.StandardHeaders;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Stands for NVIDIA's headers in a cache key, by the size and date of each file.
 *
 * <p>They cannot be followed as the user's files are. CUB reaches 700 files, which take too long to
 * read, and names some through macros. So once a source mentions any of them, all of them count.
 */
final class HeaderStamps {
  private final List<Path> installed = HeaderSearch.folders();
  private final List<Path> usersFolders;

  /** The user's folders that hold CCCL, as that of a toolkit does. */
  private final List<Path> usersLibraries;

  private boolean mentioned;

  HeaderStamps(List<Path> usersFolders) {
    this.usersFolders = usersFolders;
    this.usersLibraries = usersFolders.stream().filter(HeaderSet.CCCL::isIn).toList();
  }

  /** Takes note of a name that some text includes. */
  void mention(String name) {
    mentioned |= HeaderSet.of(name).isPresent() || StandardHeaders.leadsToLibcudacxx(name);
  }

  /** Whether the stamps cover what a name means in a folder, so that it need not be read. */
  boolean cover(Path folder, String name) {
    Optional<HeaderSet> set = HeaderSet.of(name);
    return set.isPresent()
        && (installed.contains(folder)
            || (set.get() == HeaderSet.CCCL && usersLibraries.contains(folder)));
  }

  void addTo(Digest digest) throws IOException {
    if (!mentioned || (installed.isEmpty() && usersLibraries.isEmpty())) {
      return;
    }
    // The user's other folders come first in the search, so a file there may replace one of these.
    for (Path folder : Stream.concat(usersFolders.stream(), installed.stream()).toList()) {
      digest.addAll(
          stampsIn(folder, installed.contains(folder) || usersLibraries.contains(folder)));
    }
  }

  /** Covers what has one of NVIDIA's names, and in a library's folder all other loose files too. */
  private static List<String> stampsIn(Path folder, boolean isLibrary) throws IOException {
    List<String> stamps = new ArrayList<>();
    Files.walkFileTree(
        folder,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
            return isForeign(inner) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (isLibrary || !isForeign(file)) {
              long written = attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
              stamps.add(file + " " + attributes.size() + " " + written);
            }
            return FileVisitResult.CONTINUE;
          }

          /** The compiler cannot read it either, and its stamp appears once that changes. */
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure) {
            return FileVisitResult.CONTINUE;
          }

          private boolean isForeign(Path entry) {
            return entry.getNameCount() == folder.getNameCount() + 1
                && HeaderSet.of(String.valueOf(entry.getFileName())).isEmpty();
          }
        });
    Collections.sort(stamps);
    return stamps;
  }
}
