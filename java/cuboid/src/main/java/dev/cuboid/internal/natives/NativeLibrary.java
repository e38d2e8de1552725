package dev.cuboid.internal.natives;

import dev.cuboid.internal.Settings;
import java.io.File;
import org.jspecify.annotations.Nullable;

/**
 * Loads Cuboid's native library, and through it the driver. A failure is an {@link
 * UnsatisfiedLinkError} of one paragraph, and the next call tries again.
 */
public final class NativeLibrary {
  private static final String NVIDIA_DRIVER = Platform.isWindows() ? "nvcuda.dll" : "libcuda.so.1";

  private static volatile boolean loaded;
  private static volatile @Nullable LoadedDriver driver;

  /** The driver in use: its file name or path, and whether it is the emulator. */
  public record LoadedDriver(String library, boolean emulated) {}

  private NativeLibrary() {}

  /** Loads our library and the driver that {@code cuboid.driver} names. Does not call cuInit. */
  public static void load() {
    driver();
  }

  /** Returns the driver, loading it if need be. */
  public static LoadedDriver driver() {
    LoadedDriver current = driver;
    return current != null ? current : loadDriver();
  }

  /** Loads our library alone, which is all that NVRTC needs. */
  public static void loadWithoutDriver() {
    if (!loaded) {
      loadOwnLibrary();
    }
  }

  private static synchronized void loadOwnLibrary() {
    if (loaded) {
      return;
    }
    if (Settings.nativeLibrary().isEmpty()) {
      BundledLibrary.JNI.load(file -> System.load(file.toString()));
    } else {
      loadOwnBuild(Settings.nativeLibrary());
    }
    loaded = true;
  }

  private static void loadOwnBuild(String path) {
    try {
      System.load(new File(path).getAbsolutePath());
    } catch (UnsatisfiedLinkError cause) {
      throw new UnsatisfiedLinkError(
          "Cuboid cannot load %s=%s (%s). It must name a build of %s."
              .formatted(
                  Settings.NATIVE_LIBRARY,
                  path,
                  cause.getMessage(),
                  BundledLibrary.JNI.fileName()));
    }
  }

  private static synchronized LoadedDriver loadDriver() {
    LoadedDriver current = driver;
    if (current == null) {
      loadWithoutDriver();
      String choice = Settings.driver();
      // Read first, so that a bad value leaves no driver half set up.
      var emulatorSettings = EmulatorControl.fromSettings();
      current =
          switch (choice) {
            case "nvidia" -> openNvidia();
            case "emulator" -> openEmulator();
            case "auto" -> driverHasDevice(NVIDIA_DRIVER) ? openNvidia() : openEmulator();
            default -> openPath(choice);
          };
      if (current.emulated()) {
        emulatorSettings.forEach(EmulatorControl::set);
      }
      driver = current;
    }
    return current;
  }

  private static LoadedDriver openNvidia() {
    String failure = openDriver(NVIDIA_DRIVER);
    if (failure != null) {
      throw new UnsatisfiedLinkError(
          ("Cuboid found no NVIDIA driver (%s). Install one that supports CUDA 12 or later; in a"
                  + " container, pass the GPU through. If %s lies elsewhere, name it with"
                  + " -D%s=PATH. To run with no GPU, add dev.cuboid:cuboid-emulator and pass"
                  + " -D%3$s=emulator.")
              .formatted(failure, NVIDIA_DRIVER, Settings.DRIVER));
    }
    return new LoadedDriver(NVIDIA_DRIVER, false);
  }

  private static LoadedDriver openEmulator() {
    BundledLibrary.EMULATOR.load(file -> openPath(file.toString()));
    return new LoadedDriver(BundledLibrary.EMULATOR.fileName(), true);
  }

  private static LoadedDriver openPath(String path) {
    String failure = openDriver(path);
    if (failure != null) {
      throw new UnsatisfiedLinkError(
          "Cuboid cannot load the driver \"%s\" (%s). %s takes nvidia, emulator, auto or a path."
              .formatted(path, failure, Settings.DRIVER));
    }
    return new LoadedDriver(path, path.endsWith(BundledLibrary.EMULATOR.fileName()));
  }

  /** Whether a driver loads and initialises. It does not become the driver in use. */
  private static native boolean driverHasDevice(String library);

  /** Returns why the library could not be opened, or null. */
  private static native @Nullable String openDriver(String library);

  /** Opens NVRTC, after {@link #loadWithoutDriver}. Returns why that failed, or null. */
  public static native @Nullable String openNvrtc(String library);
}
