package dev.cuboid.internal.nvrtc;

import dev.cuboid.internal.natives.NativeLibrary;
import java.util.List;

/**
 * What to compile for.
 *
 * @param capability 90 for compute capability 9.0
 * @param machineCode whether a cubin is wanted, and not PTX
 */
public record Architecture(int capability, boolean machineCode) {
  /**
   * From 8.0 on, portable sources turn to tensor cores and other instructions that the emulator
   * lacks. It runs code for later devices too, where a source's options ask for that.
   */
  private static final int FOR_THE_EMULATOR = 75;

  /** PTX, which any device of this capability or later can run. Needs no driver. */
  public static Architecture ptx(int capability) {
    return new Architecture(capability, false);
  }

  /** The best choice for a device of the loaded driver. */
  public static Architecture ofDevice(int major, int minor) {
    return choose(10 * major + minor, NvrtcLibrary.load(), NativeLibrary.driver().emulated());
  }

  /**
   * A cubin where possible, because a driver refuses PTX that is newer than itself. Else the newest
   * PTX that the device runs.
   */
  public static Architecture choose(int device, NvrtcLibrary nvrtc, boolean emulated) {
    int most = emulated ? Math.min(device, FOR_THE_EMULATOR) : device;
    List<Integer> runnable = nvrtc.architectures().stream().filter(it -> it <= most).toList();
    if (runnable.isEmpty()) {
      throw new UnsupportedOperationException(
          "NVRTC %s (%s) compiles for sm_%d and later, but the device is sm_%d. Use an older NVRTC, such as that of %s."
              .formatted(
                  nvrtc.version(),
                  nvrtc.location(),
                  nvrtc.architectures().get(0),
                  device,
                  NvrtcSearch.ARTIFACT));
    }
    int newest = runnable.get(runnable.size() - 1);
    return new Architecture(newest, newest == device && !emulated);
  }

  String option() {
    return "--gpu-architecture=" + (machineCode ? "sm_" : "compute_") + capability;
  }
}
