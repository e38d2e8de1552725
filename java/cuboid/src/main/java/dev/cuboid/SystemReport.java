package dev.cuboid;

import dev.cuboid.internal.natives.Platform;
import dev.cuboid.internal.nvrtc.NvrtcLibrary;
import java.util.Arrays;
import java.util.Locale;

/**
 * What {@code java -jar cuboid.jar} prints: the driver, devices, transfer rates and NVRTC, or what
 * is missing. The exit status is 0 if there is a device and all of them work.
 */
final class SystemReport {
  private static final Extent TRIAL = new Extent(512, 512, 256);
  private static final int REPEATS = 5;
  private static final double GIB = 1 << 30;

  private SystemReport() {}

  public static void main(String[] arguments) {
    String version = SystemReport.class.getPackage().getImplementationVersion();
    System.out.printf(
        "Cuboid%s on Java %s, %s%n",
        version == null ? "" : " " + version, Runtime.version(), Platform.name());
    boolean works = attempt("Driver", SystemReport::reportDevices);
    attempt("NVRTC", SystemReport::reportNvrtc);
    System.exit(works ? 0 : 1);
  }

  private static boolean attempt(String topic, Runnable report) {
    try {
      report.run();
      return true;
    } catch (RuntimeException | LinkageError failure) {
      print(topic, String.valueOf(failure.getMessage()));
      return false;
    }
  }

  private static void reportDevices() {
    int count = Device.count();
    if (count == 0) {
      throw new IllegalStateException(
          "It loads, but has no GPU. Check CUDA_VISIBLE_DEVICES and, in a container, that the GPU"
              + " is passed through.");
    }
    for (int ordinal = 0; ordinal < count; ordinal++) {
      try (Device gpu = Device.open(ordinal)) {
        if (ordinal == 0) {
          print("Driver", gpu.driver());
        }
        print(
            "Device " + ordinal,
            String.format(
                Locale.ROOT,
                "%s, compute capability %.1f, %.1f of %.1f GiB free",
                gpu.name(),
                gpu.computeCapability() / 10.0,
                gpu.freeMemory() / GIB,
                gpu.totalMemory() / GIB));
        reportTransfers(gpu);
      }
    }
  }

  private static void reportTransfers(Device gpu) {
    long room = Math.min(Runtime.getRuntime().maxMemory(), gpu.freeMemory()) / 4;
    long sliceBytes = (long) TRIAL.width() * TRIAL.height() * Float.BYTES;
    int depth = (int) Math.max(1, Math.min(TRIAL.depth(), room / sliceBytes));
    long bytes = sliceBytes * depth;
    float[] host = new float[(int) (bytes / Float.BYTES)];
    GridBuilder<Volume3D> builder = Volume3D.builder(gpu, TRIAL.width(), TRIAL.height(), depth);
    try (Volume3D volume = builder.build();
        Volume3D pinned = builder.withStorage(Storage.PINNED_HOST).build()) {
      printRates("float[]", bytes, () -> volume.upload(host), () -> volume.download(host), gpu);
      printRates("pinned", bytes, () -> pinned.copyTo(volume), () -> volume.copyTo(pinned), gpu);
    }
  }

  private static void printRates(
      String memory, long bytes, Runnable upload, Runnable download, Device gpu) {
    print(
        "",
        String.format(
            Locale.ROOT,
            "%d MiB of %s: %.1f GB/s up, %.1f GB/s down",
            bytes >> 20,
            memory,
            bytes / medianNanos(upload, gpu),
            bytes / medianNanos(download, gpu)));
  }

  private static double medianNanos(Runnable copy, Device gpu) {
    long[] nanos = new long[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
      long start = System.nanoTime();
      copy.run();
      gpu.synchronize();
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return (double) nanos[REPEATS / 2];
  }

  private static void reportNvrtc() {
    NvrtcLibrary nvrtc = NvrtcLibrary.load();
    print("NVRTC", nvrtc.major() + "." + nvrtc.minor() + ", " + nvrtc.location());
  }

  private static void print(String topic, String text) {
    text.lines().limit(1).forEach(line -> System.out.printf("%-10s %s%n", topic, line));
    text.lines().skip(1).forEach(line -> System.out.printf("%-10s %s%n", "", line));
  }
}
