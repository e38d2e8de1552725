package dev.cuboid.internal.natives;

import java.nio.file.Path;

/**
 * Linux's ACLs and security labels, of which Java has no view. {@code Files.copy} carries them
 * along, but only together with the old contents, which may be a terabyte.
 */
public final class AccessControl {
  private AccessControl() {}

  /** Makes a file's the same as another's, and returns whether that could be done. */
  public static boolean copy(Path from, Path to) {
    try {
      NativeLibrary.loadWithoutDriver();
    } catch (UnsatisfiedLinkError noLibraryForThisSystem) {
      return false;
    }
    return copyNatively(from.toString(), to.toString());
  }

  private static native boolean copyNatively(String from, String to);
}
