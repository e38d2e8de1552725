package dev.cuboid.benchmarks;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.HostVolume;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import java.util.Arrays;
import java.util.List;

/** A float[] to and from each storage, beside JCuda and the same copy from pinned memory. */
final class TransferBenchmark implements AutoCloseable {
  private static final List<Storage> STORAGES =
      List.of(Storage.PITCHED, Storage.DENSE, Storage.CUDA_ARRAY);
  private static final Extent BOX = new Extent(128, 128, 128);
  private static final int BOX_CORNER = 23;

  private final Device gpu;
  private final Report report;
  private final Extent whole;
  private final float[] input;
  private final float[] output;
  private final Volume3D pinned;

  private TransferBenchmark(Device gpu, Report report, Extent whole) {
    this.gpu = gpu;
    this.report = report;
    this.whole = whole;
    input = Data.random(whole);
    output = new float[input.length];
    pinned = Volume3D.builder(gpu, whole).withStorage(Storage.PINNED_HOST).uninitialized().build();
    pinned.upload(input);
  }

  static void runLarge(Device gpu, Report report) {
    try (var volume = new TransferBenchmark(gpu, report, Data.largeVolume(gpu))) {
      STORAGES.forEach(storage -> volume.measure(storage, volume.whole, 0));
      STORAGES.forEach(storage -> volume.measure(storage, BOX, BOX_CORNER));
    }
    try (var image = new TransferBenchmark(gpu, report, new Extent(4096, 4096))) {
      STORAGES.forEach(storage -> image.measure(storage, image.whole, 0));
    }
  }

  static void runSizes(Device gpu, Report report) {
    for (int side : new int[] {16, 64, 128, 160, 256, 512, 1024, 2048, 8192}) {
      try (var image = new TransferBenchmark(gpu, report, new Extent(side, side))) {
        image.measure(Storage.PITCHED, image.whole, 0);
      }
    }
  }

  /** Times the box at (corner, corner, corner) of the host data, each way. */
  private void measure(Storage storage, Extent box, int corner) {
    HostVolume from = region(input, box, corner);
    HostVolume to = region(output, box, corner);
    Volume3D limit = pinned.region(corner, corner, corner, box.width(), box.height(), box.depth());
    String work = "%s%s, %s".formatted(box, corner == 0 ? "" : " box", Data.nameOf(storage));

    try (Grid grid = allocate(box, storage);
        JCudaVolume peer = gpu.isEmulated() ? null : new JCudaVolume(box, storage)) {
      Runnable upload =
          () -> {
            grid.upload(from);
            gpu.synchronize();
          };
      Runnable peerUpload = peer == null ? null : peer.upload(input, whole, corner);
      add(work + ", up", box, Timing.medians(upload, peerUpload, () -> limit.copyTo(grid)));

      Runnable download = () -> grid.download(to);
      Runnable peerDownload = peer == null ? null : peer.download(output, whole, corner);
      add(work + ", down", box, Timing.medians(download, peerDownload, () -> grid.copyTo(limit)));

      grid.fill(-1);
      Arrays.fill(output, -2);
      upload.run();
      download.run();
      checkBox(work, box, corner);
    }
  }

  private Grid allocate(Extent extent, Storage storage) {
    return extent.depth() == 1
        ? Array2D.builder(gpu, extent.width(), extent.height()).withStorage(storage).build()
        : Volume3D.builder(gpu, extent).withStorage(storage).build();
  }

  private HostVolume region(float[] data, Extent box, int corner) {
    return HostVolume.of(data, whole.width(), whole.height(), whole.depth())
        .region(corner, corner, corner, box.width(), box.height(), box.depth());
  }

  private void add(String work, Extent box, double[] seconds) {
    long bytes = box.elements() * Float.BYTES;
    report.add(
        Row.of(work, seconds[0])
            .moving(bytes >= 1 << 20 ? bytes : 0)
            .withPeer("JCuda", seconds[1])
            .withLimit("pinned", seconds[2]));
  }

  private void checkBox(String work, Extent box, int corner) {
    for (int z = corner; z < corner + box.depth(); z++) {
      for (int y = corner; y < corner + box.height(); y++) {
        int start = corner + whole.width() * (y + whole.height() * z);
        int end = start + box.width();
        if (!Arrays.equals(input, start, end, output, start, end)) {
          throw new IllegalStateException(
              "%s is wrong in row %d of slice %d".formatted(work, y, z));
        }
      }
    }
  }

  @Override
  public void close() {
    pinned.close();
  }
}
