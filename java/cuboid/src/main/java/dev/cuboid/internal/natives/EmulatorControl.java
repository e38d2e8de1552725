package dev.cuboid.internal.natives;

import dev.cuboid.internal.Settings;
import java.util.EnumMap;
import java.util.Map;

/**
 * The emulator's settings and counters. They travel as context limits that no GPU has, so the
 * emulator needs no JNI code. Its {@code calls/control.rs} has the same list.
 */
@SuppressWarnings("UnsafeFinalization") // A limit is a plain number, not a native resource.
public enum EmulatorControl {
  DEVICES(0),
  MEMORY(1),
  CHECK_PADDING(2),
  CALLS_UNTIL_FAILURE(3),
  FAILURE_CODE(4),
  CALLS(5),
  CONTEXTS(6),
  DEVICE_BYTES(7),
  PINNED_BYTES(8),
  ALLOCATIONS(9),
  ARRAYS(10),
  STREAMS(11),
  EVENTS(12),
  MODULES(13),
  TEXTURES(14),
  GRAPHS(15),
  REGISTRATION_LIMIT(16),
  REFUSED_REGISTRATIONS(17),
  RACES(18),
  CAPABILITY(19),
  POOLS(20),
  LASTING_FAULTS(21);

  private static final int FIRST_LIMIT = 0x4355_0000;

  private final int limit;

  EmulatorControl(int index) {
    limit = FIRST_LIMIT + index;
  }

  /** What the system properties ask for. */
  static Map<EmulatorControl, Long> fromSettings() {
    Map<EmulatorControl, Long> values = new EnumMap<>(EmulatorControl.class);
    values.put(DEVICES, (long) Settings.emulatorDevices());
    values.put(CAPABILITY, (long) Settings.emulatorCapability());
    values.put(MEMORY, Settings.emulatorMemoryBytes());
    values.put(CHECK_PADDING, Settings.emulatorChecksPadding() ? 1L : 0L);
    values.put(RACES, (long) Settings.emulatorRaceCheck());
    values.put(LASTING_FAULTS, Settings.emulatorFaultsLast() ? 1L : 0L);
    values.put(CALLS_UNTIL_FAILURE, (long) Settings.emulatorFailingCall());
    return values;
  }

  /** Reads the value. The emulator must be the loaded driver. */
  public long get() {
    try (Scratch scratch = Scratch.open()) {
      long value = scratch.allocate(Long.BYTES);
      if (Cu.cuCtxGetLimit(value, limit) != CuConst.CUDA_SUCCESS) {
        throw new IllegalStateException("The emulator does not know " + this);
      }
      return scratch.getLong(value);
    }
  }

  /** Changes the value. The emulator must be the loaded driver. */
  public void set(long value) {
    if (Cu.cuCtxSetLimit(limit, value) != CuConst.CUDA_SUCCESS) {
      throw new IllegalArgumentException("The emulator refuses %d for %s".formatted(value, this));
    }
  }
}
