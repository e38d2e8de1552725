package dev.cuboid.internal.files;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Words the JDK's failures again, since they name a hidden file, or no file at all. */
public final class FileFailures {
  private FileFailures() {}

  /**
   * Returns a failure with the message "PATH: WHAT: the system's reason". The classes that callers
   * catch by name are kept.
   *
   * @param what such as "cannot be read"
   */
  public static IOException naming(Path path, String what, IOException cause) {
    if (cause instanceof ClosedByInterruptException) {
      // This is how a caller learns of its own interrupt, and the class can carry no message.
      return cause;
    }
    String file = path.toString();
    IOException named;
    if (cause instanceof AccessDeniedException) {
      named = new AccessDeniedException(file, null, what + ": permission denied");
    } else if (cause instanceof NoSuchFileException) {
      named = new NoSuchFileException(file, null, what + ": no such file or folder");
    } else if (cause instanceof EOFException) {
      named = new EOFException(file + ": " + what + ": " + cause.getMessage());
    } else if (cause instanceof ClosedChannelException) {
      String reason = "it was closed, or a thread was interrupted while using it";
      named = new FileSystemException(file, null, what + ": " + reason);
    } else {
      String reason = cause instanceof FileSystemException on ? on.getReason() : cause.getMessage();
      named = new FileSystemException(file, null, what + ": " + (reason == null ? cause : reason));
    }
    named.initCause(cause);
    return named;
  }
}
