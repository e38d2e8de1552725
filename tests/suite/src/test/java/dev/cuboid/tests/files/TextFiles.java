package dev.cuboid.tests.files;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.RawFile;
import dev.cuboid.RawFileWriter;
import java.io.IOException;
import java.nio.file.Path;

/** Raw files that need no device to write: a word as the header, and one element of zero. */
final class TextFiles {
  static final String OLD = "the old contents";
  static final String NEW = "new\0";

  private TextFiles() {}

  /** Starts a file that holds {@link #NEW} once it is committed. */
  static RawFileWriter start(Path path) throws IOException {
    return RawFile.of(path, new Extent(1, 1), ElementType.UINT8)
        .withHeaderBytes(3)
        .newWriter("new".getBytes(US_ASCII));
  }

  static void replace(Path path) throws IOException {
    try (RawFileWriter writer = start(path)) {
      writer.commit();
    }
  }
}
