package dev.cuboid.benchmarks;

import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** What large copies cost the rest of the program: host memory, and stalls of other threads. */
final class FootprintBenchmark {
  private static final long STALL_TEST_NANOS = 1_500_000_000L;
  private static final Path STATUS = Path.of("/proc/self/status");

  private FootprintBenchmark() {}

  static void run(Device gpu, Report report) throws IOException {
    Extent extent = Data.largeVolume(gpu);
    float[] input = Data.random(extent);
    float[] output = new float[input.length];
    Arrays.fill(output, -1);
    try (Volume3D volume = Volume3D.builder(gpu, extent).build()) {
      Runnable roundTrip =
          () -> {
            volume.upload(input);
            volume.download(output);
          };
      if (Files.exists(STATUS)) {
        long before = statusKiB("VmRSS");
        Timing.medians(roundTrip);
        report.note(
            "Copies of %s grew the process by %d MiB. Run alone, that includes the staging ring."
                .formatted(extent, (statusKiB("VmRSS") - before) / 1024));
      }

      // The first spell grows the young generation to its working size.
      worstStall(() -> LockSupport.parkNanos(1_000_000));
      double idle = worstStall(() -> LockSupport.parkNanos(1_000_000));
      Row row = Row.of("worst stall of an allocating thread", worstStall(roundTrip));
      Data.checkEqual("the round trip", input, output);
      if (!gpu.isEmulated()) {
        try (JCudaVolume peer = new JCudaVolume(extent, Storage.PITCHED)) {
          row = row.withPeer("JCuda", worstStall(peer.download(output, extent, 0)));
        }
      }
      report.add(row.withLimit("idle", idle));
    }
  }

  /** The longest that one small allocation takes on another thread, while work repeats. */
  private static double worstStall(Runnable work) {
    var done = new AtomicBoolean();
    var escaped = new AtomicReference<byte[]>();
    CompletableFuture<Long> worst =
        CompletableFuture.supplyAsync(
            () -> {
              long longest = 0;
              while (!done.get()) {
                long start = System.nanoTime();
                escaped.set(new byte[16 * 1024]);
                longest = Math.max(longest, System.nanoTime() - start);
              }
              return longest;
            },
            task -> new Thread(task).start());
    try {
      for (long end = System.nanoTime() + STALL_TEST_NANOS; System.nanoTime() < end; ) {
        work.run();
      }
    } finally {
      done.set(true);
    }
    return worst.join() / 1e9;
  }

  static long statusKiB(String field) throws IOException {
    return Files.readAllLines(STATUS).stream()
        .filter(line -> line.startsWith(field + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
