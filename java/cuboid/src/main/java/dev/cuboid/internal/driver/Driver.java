package dev.cuboid.internal.driver;

import dev.cuboid.DriverException;
import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.Devices;
import dev.cuboid.internal.natives.NativeLibrary;
import dev.cuboid.internal.natives.Scratch;
import java.util.function.LongToIntFunction;

/** The calls that involve no context, and the wording of the driver's failures. */
public final class Driver {
  private static final int OLDEST_CUDA = 12_000;

  private Driver() {}

  /** Returns the number of GPUs, which is 0 if the driver finds none. */
  public static int countDevices() {
    int code = initialise();
    return code == CuConst.CUDA_ERROR_NO_DEVICE ? 0 : countAfter(code);
  }

  /** Throws unless the driver has a GPU of this number. */
  static void requireDevice(int ordinal) {
    int count = countAfter(initialise());
    if (ordinal < 0 || ordinal >= count) {
      throw new IllegalArgumentException(
          "there is no device %d: the driver has %d".formatted(ordinal, count));
    }
  }

  private static int initialise() {
    NativeLibrary.load();
    int version = version();
    if (version < OLDEST_CUDA) {
      throw new UnsatisfiedLinkError(
          "Cuboid needs a driver for CUDA 12.0 or later, but this one is for CUDA %s."
              .formatted(versionText(version)));
    }
    return Cu.cuInit(0);
  }

  private static int countAfter(int resultOfInit) {
    check("cuInit", resultOfInit);
    long[] count = {0};
    check("cuDeviceGetCount", Devices.count(count));
    return (int) count[0];
  }

  /** Whether the loaded driver is the emulator. */
  public static boolean isEmulated() {
    return NativeLibrary.driver().emulated();
  }

  /** Describes the driver for people, as in "libcuda.so.1, CUDA 13.0". */
  public static String describe() {
    return NativeLibrary.driver().library() + ", CUDA " + versionText(version());
  }

  private static int version() {
    try (Scratch scratch = Scratch.open()) {
      long version = scratch.allocate(Integer.BYTES);
      check("cuDriverGetVersion", Cu.cuDriverGetVersion(version));
      return scratch.getInt(version);
    }
  }

  private static String versionText(int version) {
    return version / 1000 + "." + version % 1000 / 10;
  }

  static void check(String call, int code) {
    if (code != CuConst.CUDA_SUCCESS) {
      throw failure(call, code, "");
    }
  }

  /** Words a failed call. {@code advice} is empty, or whole sentences. */
  static DriverException failure(String call, int code, String advice) {
    String name = text(out -> Cu.cuGetErrorName(code, out), "CUDA_ERROR_" + code);
    String meaning = text(out -> Cu.cuGetErrorString(code, out), "unknown to this driver");
    String message =
        "%s failed with %s (%d): %s%s"
            .formatted(call, name, code, meaning, advice.isEmpty() ? "" : ". " + advice);
    return new DriverException(message, call, code, name);
  }

  /** Whether a failure says that memory ran out. */
  public static boolean isOutOfMemory(DriverException failure) {
    return failure.code() == CuConst.CUDA_ERROR_OUT_OF_MEMORY;
  }

  /** The same failure, with whole sentences of advice after the driver's own words. */
  public static DriverException withAdvice(DriverException failure, String advice) {
    String message = failure.getMessage() + ". " + advice;
    return new DriverException(message, failure.call(), failure.code(), failure.codeName());
  }

  private static String text(LongToIntFunction lookUp, String fallback) {
    try (Scratch scratch = Scratch.open()) {
      long out = scratch.allocate(Long.BYTES);
      boolean found = lookUp.applyAsInt(out) == CuConst.CUDA_SUCCESS && scratch.getLong(out) != 0;
      return found ? Scratch.readString(scratch.getLong(out)) : fallback;
    }
  }
}
