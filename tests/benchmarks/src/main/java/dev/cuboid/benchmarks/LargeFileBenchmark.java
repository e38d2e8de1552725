package dev.cuboid.benchmarks;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Kernel;
import dev.cuboid.RawFile;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A stencil from file to file on more than 2³¹ voxels, and on a tenth of that. Each runs in a JVM
 * of its own with a small heap, and reports the most memory that it held.
 */
final class LargeFileBenchmark {
  private static final String STENCIL =
      """
      #include <cuboid.cuh>
      using Bytes = cuboid::View3D<unsigned char>;
      extern "C" __global__ void stencil(Bytes in, Bytes out) {
        int3 p = cuboid::index3D();
        if (out.contains(p)) out(p) = in(p) + 3 * in(p.x + 2, p.y + 2, p.z + 2);
      }\
      """;
  private static final long DEVICE_BUDGET = 1L << 30;

  private LargeFileBenchmark() {}

  static void run(Device gpu, Report report) throws IOException, InterruptedException {
    int side = gpu.isEmulated() ? 32 : 1500;
    int tenth = gpu.isEmulated() ? 4 : 100;
    List<String> notes = new ArrayList<>();
    for (int depth : new int[] {tenth, 10 * tenth}) {
      Extent extent = new Extent(side, side, depth);
      Path folder = Files.createTempDirectory("cuboid-large-file");
      Path input = folder.resolve("in.raw");
      Path output = folder.resolve("out.raw");
      try {
        writeRandom(input, extent);
        double copy = secondsToCopy(input, output);
        String[] result = runInSmallHeap(input, output, extent).split(" ", 2);
        check(input, output, extent);
        report.add(
            Row.of("stencil, file of " + extent, Double.parseDouble(result[0]))
                .withPeer("copying the file", copy));
        notes.add("%,d voxels took %s.".formatted(extent.elements(), result[1]));
      } finally {
        for (Path path : List.of(input, output, folder)) {
          Files.deleteIfExists(path);
        }
      }
    }
    report.note(String.join(" ", notes));
  }

  /** The run itself: input, output, side and depth. */
  public static void main(String[] arguments) throws IOException {
    int side = Integer.parseInt(arguments[2]);
    Extent extent = new Extent(side, side, Integer.parseInt(arguments[3]));
    try (Device gpu = Device.open()) {
      Kernel stencil = gpu.compile(STENCIL).kernel("stencil");
      long start = System.nanoTime();
      long deviceBytes =
          Bricks.in3D()
              .withInput(store(arguments[0], extent), Halo.of(1), Boundary.WRAP)
              .withOutput(store(arguments[1], extent))
              .withDeviceBudget(DEVICE_BUDGET)
              .reduce(
                  gpu,
                  brick -> {
                    stencil
                        .on(brick.stream())
                        .launch(brick.extent(), brick.inputWithHalo(), brick.output());
                    return gpu.allocatedMemory();
                  },
                  Math::max);
      double seconds = (System.nanoTime() - start) / 1e9;
      if (deviceBytes > DEVICE_BUDGET) {
        throw new IllegalStateException(deviceBytes + " bytes are over the budget");
      }
      ChildJvm.print(
          seconds
              + " %d MiB of the device and a process of %d MiB"
                  .formatted(deviceBytes >> 20, FootprintBenchmark.statusKiB("VmHWM") >> 10));
    }
  }

  private static BrickStore store(String path, Extent extent) {
    return BrickStore.of(RawFile.of(Path.of(path), extent, ElementType.UINT8));
  }

  private static String runInSmallHeap(Path input, Path output, Extent extent)
      throws IOException, InterruptedException {
    List<?> arguments = List.of(input, output, extent.width(), extent.depth());
    return ChildJvm.results(LargeFileBenchmark.class, List.of("-Xmx512m"), Map.of(), arguments)
        .get(0);
  }

  private static void writeRandom(Path file, Extent extent) throws IOException {
    byte[] slice = new byte[extent.width() * extent.height()];
    SplittableRandom random = new SplittableRandom(31);
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int z = 0; z < extent.depth(); z++) {
        random.nextBytes(slice);
        out.write(slice);
      }
    }
    flush(file);
  }

  /** Like a run, this ends with the data on the disk. */
  private static double secondsToCopy(Path from, Path to) throws IOException {
    long start = System.nanoTime();
    flush(Files.copy(from, to));
    double seconds = (System.nanoTime() - start) / 1e9;
    Files.delete(to);
    return seconds;
  }

  private static void flush(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      channel.force(false);
    }
  }

  /** Checks the last slice, whose far corner wraps to the first voxel, and a few others. */
  private static void check(Path input, Path output, Extent extent) throws IOException {
    int side = extent.width();
    for (int z = extent.depth() - 1; z >= 0; z -= 1 + extent.depth() / 8) {
      byte[] before = slice(input, extent, z - 1);
      byte[] after = slice(input, extent, z + 1);
      byte[] result = slice(output, extent, z);
      for (int i = 0; i < result.length; i++) {
        int x = i % side;
        int y = i / side;
        int low = before[Math.floorMod(x - 1, side) + side * Math.floorMod(y - 1, side)];
        int high = after[(x + 1) % side + side * ((y + 1) % side)];
        if (result[i] != (byte) (low + 3 * high)) {
          throw new IllegalStateException("voxel (%d, %d, %d) is wrong".formatted(x, y, z));
        }
      }
    }
  }

  private static byte[] slice(Path file, Extent extent, int z) throws IOException {
    byte[] slice = new byte[extent.width() * extent.height()];
    try (RandomAccessFile data = new RandomAccessFile(file.toFile(), "r")) {
      data.seek((long) Math.floorMod(z, extent.depth()) * slice.length);
      data.readFully(slice);
    }
    return slice;
  }
}
