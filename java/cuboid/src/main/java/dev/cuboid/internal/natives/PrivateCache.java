package dev.cuboid.internal.natives;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** A lasting folder for code that will be run, which no other user can have written to. */
public final class PrivateCache {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  private PrivateCache() {}

  /**
   * Creates the folder if need be, and returns its real path.
   *
   * @throws IOException also if it is not the user's alone, or another user could replace it
   */
  public static Path open(Path folder) throws IOException {
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return Files.createDirectories(folder).toRealPath();
    }
    Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    // A link in the folder's own place is not followed, since anyone may have planted it.
    Path real =
        folder.toAbsolutePath().resolveSibling("").toRealPath().resolve(folder.getFileName());
    // Making a folder inside checks all the folders above, and shows who this user is.
    try (PrivateFolder trial = PrivateFolder.createIn(real)) {
      var attributes =
          Files.readAttributes(real, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (!attributes.isDirectory()
          || !attributes.owner().equals(Files.getOwner(trial.resolve(".")))
          || !OWNER_ONLY.containsAll(attributes.permissions())) {
        throw new IOException(real + " is a link, or open to other users");
      }
    }
    return real;
  }
}
