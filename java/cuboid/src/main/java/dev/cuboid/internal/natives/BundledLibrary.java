package dev.cuboid.internal.natives;

import dev.cuboid.internal.Settings;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * A native library inside a jar.
 *
 * <p>Each load unpacks a fresh copy into a new folder that only this user can enter, and deletes it
 * afterwards. No file is ever shared or reused, so nobody else can have written it, JVMs that start
 * together cannot collide, and each class loader gets a library of its own.
 */
enum BundledLibrary {
  JNI(
      "cuboid_jni",
      "Build it with `cargo build --release` and name it with -D" + Settings.NATIVE_LIBRARY),
  EMULATOR(
      "cuboid_emulator",
      "The emulator is the dependency dev.cuboid:cuboid-emulator; for another platform, build it"
          + " and name its path with -D"
          + Settings.DRIVER);

  private final String name;
  private final String remedy;

  BundledLibrary(String name, String remedy) {
    this.name = name;
    this.remedy = remedy;
  }

  String fileName() {
    return System.mapLibraryName(name);
  }

  /** Unpacks the library, and hands its absolute path to {@code loader}. */
  void load(Consumer<Path> loader) {
    URL resource = find();
    Path parent = Settings.extractionFolder().toAbsolutePath();
    try (InputStream content = resource.openStream()) {
      Path file = Files.createTempDirectory(parent, "cuboid-").resolve(fileName());
      try {
        Files.copy(content, file);
        loader.accept(file);
      } finally {
        deleteNowOrOnExit(file);
      }
    } catch (IOException | UnsatisfiedLinkError cause) {
      var error =
          new UnsatisfiedLinkError(
              ("Cuboid cannot load %s from %s (%s). If that folder is read-only, full or mounted"
                      + " noexec, choose another with -D%s=FOLDER.")
                  .formatted(fileName(), parent, cause, Settings.EXTRACTION_FOLDER));
      error.initCause(cause);
      throw error;
    }
  }

  private URL find() {
    ClassLoader classes =
        Objects.requireNonNullElse(
            BundledLibrary.class.getClassLoader(), ClassLoader.getSystemClassLoader());
    URL resource = classes.getResource("META-INF/cuboid/" + platform() + "/" + fileName());
    if (resource == null) {
      throw new UnsatisfiedLinkError(
          "Cuboid's jars hold no %s for %s. %s=PATH.".formatted(fileName(), platform(), remedy));
    }
    return resource;
  }

  private static String platform() {
    String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch", "").replace("amd64", "x86_64");
    return system.replaceFirst(" .*", "") + "-" + processor;
  }

  /** Some systems do not let a loaded library be deleted. */
  private static void deleteNowOrOnExit(Path library) {
    File file = library.toFile();
    File folder = file.getParentFile();
    boolean isGone = file.delete() || !file.exists();
    if (!(isGone && folder.delete())) {
      folder.deleteOnExit();
      file.deleteOnExit();
    }
  }
}
