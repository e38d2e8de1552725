package dev.cuboid.emulator;

import dev.cuboid.internal.Settings;
import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.EmulatorControl;
import dev.cuboid.internal.natives.NativeLibrary;

/**
 * Adjusts and observes the emulator while a test runs.
 *
 * <pre>{@code
 * Emulator.Resources before = Emulator.resources();
 * Emulator.failCall(3);
 * assertThrows(RuntimeException.class, () -> codeUnderTest());
 * assertEquals(before, Emulator.resources());
 * }</pre>
 *
 * <p>There is one emulator in a process, so a setting affects every thread until it is changed back
 * or {@link #restoreSettings} is called. Every method loads the driver that {@code cuboid.driver}
 * names, and all but {@link #isActive} throw {@link IllegalStateException} if that is not the
 * emulator.
 */
public final class Emulator {
  /**
   * What is alive on all devices together.
   *
   * @param contexts active contexts, primary and created
   * @param deviceBytes device memory in use, arrays and module variables included
   * @param pinnedBytes host memory that is pinned or registered
   * @param allocations allocations of device and managed memory
   * @param arrays CUDA arrays
   * @param streams streams, apart from the default ones
   * @param events events
   * @param modules loaded modules
   * @param textures texture and surface objects
   * @param graphs graphs and executable graphs
   */
  public record Resources(
      long contexts,
      long deviceBytes,
      long pinnedBytes,
      long allocations,
      long arrays,
      long streams,
      long events,
      long modules,
      long textures,
      long graphs) {}

  private Emulator() {}

  /** Returns whether the emulator is the driver in use. */
  public static boolean isActive() {
    return NativeLibrary.driver().emulated();
  }

  /**
   * Sets how many devices there are. Close what is open on a device before taking it away.
   *
   * @throws IllegalArgumentException unless {@code count} is from 0 to 16
   */
  public static void setDeviceCount(int count) {
    requireWithin("The device count", count, 0, Settings.MOST_EMULATED_DEVICES);
    set(EmulatorControl.DEVICES, count);
  }

  /**
   * Sets the memory of each device. What is allocated already stays, and counts against it.
   *
   * @throws IllegalArgumentException if {@code bytes} is negative
   */
  public static void setMemorySize(long bytes) {
    requireWithin("The memory size", bytes, 0, Long.MAX_VALUE);
    set(EmulatorControl.MEMORY, bytes);
  }

  /** Sets whether a kernel fails when it touches the padding between rows of pitched memory. */
  public static void setPaddingCheck(boolean enabled) {
    set(EmulatorControl.CHECK_PADDING, enabled ? 1 : 0);
  }

  /** Like {@link #failCall(long, int)}, with {@code CUDA_ERROR_UNKNOWN}. */
  public static void failCall(long n) {
    failCall(n, CuConst.CUDA_ERROR_UNKNOWN);
  }

  /**
   * Makes the {@code n}-th driver call from now fail, once, on whichever thread makes it. The next
   * call is the first. The failing call does nothing, unless it is one that frees, destroys or
   * releases something: that takes effect, and then reports the failure. Calls that only get, set,
   * push or pop the current context, get its id or a limit, set a limit, or describe an error do
   * not count.
   *
   * @param code the {@code CUresult} that it is to return
   * @throws IllegalArgumentException if {@code n} is not positive, or {@code code} is no error
   */
  public static void failCall(long n, int code) {
    requireWithin("The number of the call", n, 1, Long.MAX_VALUE);
    set(EmulatorControl.FAILURE_CODE, code);
    set(EmulatorControl.CALLS_UNTIL_FAILURE, n);
  }

  /** Withdraws {@link #failCall}, and returns whether its failure was still to come. */
  public static boolean cancelFailure() {
    boolean pending = get(EmulatorControl.CALLS_UNTIL_FAILURE) > 0;
    set(EmulatorControl.CALLS_UNTIL_FAILURE, 0);
    return pending;
  }

  /** Cancels any failure, and sets everything else to what the system properties say. */
  public static void restoreSettings() {
    cancelFailure();
    setDeviceCount(Settings.emulatorDevices());
    setMemorySize(Settings.emulatorMemoryBytes());
    setPaddingCheck(Settings.emulatorChecksPadding());
  }

  /** Returns how many driver calls have been made that {@link #failCall} could have failed. */
  public static long callCount() {
    return get(EmulatorControl.CALLS);
  }

  /** Counts what is alive. Equal counts before and after some code mean that it leaks nothing. */
  public static Resources resources() {
    return new Resources(
        get(EmulatorControl.CONTEXTS),
        get(EmulatorControl.DEVICE_BYTES),
        get(EmulatorControl.PINNED_BYTES),
        get(EmulatorControl.ALLOCATIONS),
        get(EmulatorControl.ARRAYS),
        get(EmulatorControl.STREAMS),
        get(EmulatorControl.EVENTS),
        get(EmulatorControl.MODULES),
        get(EmulatorControl.TEXTURES),
        get(EmulatorControl.GRAPHS));
  }

  private static long get(EmulatorControl control) {
    requireActive();
    return control.get();
  }

  private static void set(EmulatorControl control, long value) {
    requireActive();
    control.set(value);
  }

  private static void requireActive() {
    if (!isActive()) {
      throw new IllegalStateException(
          "The driver in use is %s. Pass -D%s=emulator to use the emulator."
              .formatted(NativeLibrary.driver().library(), Settings.DRIVER));
    }
  }

  private static void requireWithin(String what, long value, long least, long most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "%s is %d, but must be from %d to %d".formatted(what, value, least, most));
    }
  }
}
