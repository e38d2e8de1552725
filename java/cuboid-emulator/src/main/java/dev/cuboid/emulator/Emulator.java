package dev.cuboid.emulator;

import dev.cuboid.internal.Settings;
import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.EmulatorControl;
import dev.cuboid.internal.natives.NativeLibrary;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
   * What was alive on all devices together when {@link #resources} was called. Two instances are
   * equal if all their counts are. A later version may count more kinds of thing.
   */
  public static final class Resources {
    private static final Set<EmulatorControl> COUNTERS =
        EnumSet.range(EmulatorControl.CONTEXTS, EmulatorControl.GRAPHS);

    private final Map<EmulatorControl, Long> counts = new EnumMap<>(EmulatorControl.class);

    private Resources() {
      COUNTERS.forEach(counter -> counts.put(counter, get(counter)));
      counts.put(EmulatorControl.POOLS, get(EmulatorControl.POOLS));
    }

    /** Returns the number of active contexts, primary and created. */
    public long contexts() {
      return count(EmulatorControl.CONTEXTS);
    }

    /** Returns the device memory in use, arrays and module variables included. */
    public long deviceBytes() {
      return count(EmulatorControl.DEVICE_BYTES);
    }

    /** Returns the host memory that is pinned or registered. */
    public long pinnedBytes() {
      return count(EmulatorControl.PINNED_BYTES);
    }

    /**
     * Returns the number of allocations of device and managed memory, those from pools included.
     */
    public long allocations() {
      return count(EmulatorControl.ALLOCATIONS);
    }

    /** Returns the number of CUDA arrays. */
    public long arrays() {
      return count(EmulatorControl.ARRAYS);
    }

    /** Returns the number of streams, apart from the default ones. */
    public long streams() {
      return count(EmulatorControl.STREAMS);
    }

    /** Returns the number of events. */
    public long events() {
      return count(EmulatorControl.EVENTS);
    }

    /** Returns the number of loaded modules. */
    public long modules() {
      return count(EmulatorControl.MODULES);
    }

    /** Returns the number of texture and surface objects. */
    public long textures() {
      return count(EmulatorControl.TEXTURES);
    }

    /** Returns the number of graphs and executable graphs. */
    public long graphs() {
      return count(EmulatorControl.GRAPHS);
    }

    /** Returns the number of memory pools, apart from the devices' default ones. */
    public long pools() {
      return count(EmulatorControl.POOLS);
    }

    /** Returns whether every count is zero. */
    public boolean isEmpty() {
      return counts.values().stream().allMatch(count -> count == 0);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Resources that && counts.equals(that.counts);
    }

    @Override
    public int hashCode() {
      return counts.hashCode();
    }

    @Override
    public String toString() {
      return counts.toString();
    }

    private long count(EmulatorControl counter) {
      return counts.getOrDefault(counter, 0L);
    }
  }

  /** What the emulator does when the threads of a block race on shared memory. */
  public enum RaceCheck {
    /** Prints a warning to the process's standard error, once for each kernel and pair of lines. */
    WARN,
    /** Fails the launch with {@code CUDA_ERROR_LAUNCH_FAILED}, which loses its context. */
    FAIL,
    /** Does not look for races, which makes kernels that use shared memory a little faster. */
    OFF
  }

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

  /**
   * Sets whether a kernel fails when it touches the padding between rows of pitched memory. Kernels
   * that are already queued, or part of a graph, keep the setting that they had.
   */
  public static void setPaddingCheck(boolean enabled) {
    set(EmulatorControl.CHECK_PADDING, enabled ? 1 : 0);
  }

  /**
   * Sets what happens when a kernel races on shared memory, as one that lacks a {@code
   * __syncthreads()} does. Kernels that are already queued, or part of a graph, keep the setting
   * that they had.
   */
  @SuppressWarnings("EnumOrdinal") // The emulator lists the checks in the same order.
  public static void setRaceCheck(RaceCheck check) {
    set(EmulatorControl.RACES, check.ordinal());
  }

  /**
   * Sets whether a kernel's fault lasts for the process, as it does on a GPU: every context on that
   * device then answers with the fault, and so does each attempt to make a new one. Otherwise only
   * the context that faulted is lost. Turning this off makes the device usable again.
   */
  public static void setLastingFaults(boolean enabled) {
    set(EmulatorControl.LASTING_FAULTS, enabled ? 1 : 0);
  }

  /**
   * Sets how much host memory {@code cuMemHostRegister} keeps registered at once, to imitate a
   * system that pins little, such as WSL. Beyond the limit that call gives {@code
   * CUDA_ERROR_OUT_OF_MEMORY}, and with a limit of zero {@code CUDA_ERROR_NOT_SUPPORTED}. What is
   * registered already stays, and counts against it. {@code cuMemAllocHost} is not limited.
   *
   * @throws IllegalArgumentException if {@code bytes} is negative
   */
  public static void setRegistrationLimit(long bytes) {
    requireWithin("The registration limit", bytes, 0, Long.MAX_VALUE);
    set(EmulatorControl.REGISTRATION_LIMIT, bytes);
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

  /**
   * Cancels any failure, lifts the registration limit, and sets everything else to what the system
   * properties say.
   */
  public static void restoreSettings() {
    cancelFailure();
    setRegistrationLimit(Long.MAX_VALUE);
    setDeviceCount(Settings.emulatorDevices());
    setMemorySize(Settings.emulatorMemoryBytes());
    setPaddingCheck(Settings.emulatorChecksPadding());
    set(EmulatorControl.RACES, Settings.emulatorRaceCheck());
    setLastingFaults(Settings.emulatorFaultsLast());
  }

  /** Returns how many driver calls have been made that {@link #failCall} could have failed. */
  public static long callCount() {
    return get(EmulatorControl.CALLS);
  }

  /**
   * Counts what is alive. Counts that differ before and after some code show a leak. They are read
   * one after another, so other threads should be done with the driver.
   */
  public static Resources resources() {
    return new Resources();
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
