package dev.cuboid.internal.files;

import dev.cuboid.internal.DaemonThreads;
import dev.cuboid.internal.Warnings;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The file in which a {@link StagedFile} is written, and which must not outlast the JVM. This is
 * the part that the cleaner and the shutdown hook hold, so it must not reach its {@code
 * StagedFile}.
 *
 * <p>The hook takes this object's monitor. So the JVM's exit waits for whoever holds that.
 */
final class HiddenFile {
  private final Path path;
  private final Thread hook = DaemonThreads.create("cuboid-hidden-file", this::deleteAtExit);
  private volatile @Nullable FileChannel channel;
  private boolean isDiscarded;

  /** Picks a name in the folder of another file, and creates nothing yet. */
  HiddenFile(Path beside) {
    path = beside.resolveSibling(".cuboid-" + UUID.randomUUID() + ".partial");
  }

  synchronized void create(FileAttribute<?>... attributes) throws IOException {
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException isExiting) {
      deleteAtExit();
    }
    channel =
        FileChannel.open(
            path, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), attributes);
  }

  Path path() {
    return path;
  }

  FileChannel channel() {
    return Objects.requireNonNull(channel);
  }

  /**
   * The hook deletes nothing itself, because the program's own hooks run at the same time, and one
   * of them may yet finish and commit the file. The JDK deletes these files after all hooks have
   * ended. It never forgets a name, which is why it is told only now.
   */
  private synchronized void deleteAtExit() {
    if (path.getFileSystem().equals(FileSystems.getDefault())) {
      path.toFile().deleteOnExit();
    }
  }

  /** Closes the file, and deletes it unless it has been renamed. It may be called again. */
  synchronized void discard() throws IOException {
    if (channel != null) {
      try {
        channel.close();
      } finally {
        Files.deleteIfExists(path);
      }
    }
    isDiscarded = true;
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException isExiting) {
      // The hook has started already, and will find nothing to delete.
    }
  }

  /** What the cleaner does once nobody can commit the file any more. */
  synchronized void discardIfForgotten(Path usersPath) {
    if (!isDiscarded) {
      Warnings.closeLogging(this::discard);
      Warnings.log("A writer of %s was never closed, so its data is dropped".formatted(usersPath));
    }
  }
}
