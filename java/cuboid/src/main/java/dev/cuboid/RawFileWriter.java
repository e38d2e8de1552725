package dev.cuboid;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/**
 * Writes a {@link RawFile} box by box, from any number of threads. The data goes to a hidden file
 * beside it, which takes the file's name on {@link #commit} and is deleted otherwise. What is never
 * written reads as zero.
 */
public final class RawFileWriter implements Closeable {
  private final RawFile description;
  private final Path target;
  private final Path partial;
  private final FileChannel file;

  RawFileWriter(RawFile description, byte[] header) throws IOException {
    this.description = description;
    target = resolve(description.path());
    partial = target.resolveSibling(".cuboid-" + UUID.randomUUID() + ".partial");
    file = FileChannel.open(partial, CREATE_NEW, WRITE);
    try {
      keepPermissions();
      for (ByteBuffer rest = ByteBuffer.wrap(header); rest.hasRemaining(); ) {
        file.write(rest);
      }
      file.write(ByteBuffer.allocate(1), description.fileBytes() - 1);
    } catch (IOException | RuntimeException failure) {
      close();
      throw failure;
    }
  }

  /** Follows a link, so that the file behind it is replaced and not the link. */
  private static Path resolve(Path path) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new IOException(path + " exists and is not a regular file");
    }
    Path resolved = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
    Path folder = resolved.getParent();
    if (folder == null || !Files.isDirectory(folder)) {
      throw new NoSuchFileException(path.toString(), null, "its folder does not exist");
    }
    return resolved;
  }

  private void keepPermissions() throws IOException {
    if (Files.exists(target)
        && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(target));
    }
  }

  /** Writes a grid as the box of the file that starts at the given position. */
  public void write(Grid source, int x, int y, int z) throws IOException {
    description.exchange(false, file, source, x, y, z);
  }

  /** Returns the hidden file, which other processes may {@linkplain RawFile#writeInPlace fill}. */
  public Path partialPath() {
    return partial;
  }

  /** Flushes the data to disk and gives the file its name, replacing any file that has it. */
  public void commit() throws IOException {
    file.force(false);
    file.close();
    Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Deletes what was written, unless it was committed. */
  @Override
  public void close() throws IOException {
    try {
      file.close();
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
