package dev.cuboid.internal.labels;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.internal.memory.BoxFills;
import dev.cuboid.internal.memory.Format;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.memory.HostCopies;
import dev.cuboid.internal.memory.HostView;
import dev.cuboid.internal.memory.NestedArrays;
import dev.cuboid.internal.ops.Launches;
import dev.cuboid.internal.ops.Workspace;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Temporaries that kernels take as plain pointers, and their copies to and from the host. */
final class FlatArrays {
  static final Format INTS = new Format(ElementType.UINT32, 1);
  static final Format LONGS = new Format(ElementType.INT64, 1);

  /**
   * An array may be longer than a grid's side can be, so it is allocated as rows of this length.
   * Such rows get no padding, and so lie end to end.
   */
  private static final int ROW = 1 << 10;

  /** For shorter rows, waking other threads takes as long as it saves. */
  private static final int LEAST_PARALLEL_ROW = 1 << 15;

  private FlatArrays() {}

  /** Returns an uninitialised array of at least this length. */
  static GridView borrow(Workspace workspace, long length, Format format) {
    return workspace.temporary(extentFor(length), format);
  }

  static GridView zeros(Workspace workspace, long length, Format format) {
    GridView array = borrow(workspace, length, format);
    BoxFills.fill(array, format.newElement());
    return array;
  }

  static long bytes(long length, Format format) {
    return Workspace.bytesOfTemporary(extentFor(length), format);
  }

  private static Extent extentFor(long length) {
    return new Extent(ROW, Math.max(Launches.ceilDiv(length, ROW), 1));
  }

  /** Waits for one entry of an array of {@link #INTS}. */
  static long get(GridView array, int index) {
    return (long) HostCopies.read(array, index % ROW, index / ROW, 0, 0);
  }

  /** Waits for the start of an array of {@link #LONGS}. */
  static long[] first(GridView array, int length) {
    GridView rows = array.part(0, 0, 0, extentFor(length));
    long[] padded = new long[Math.toIntExact(rows.extent().elements())];
    return Arrays.copyOf(HostCopies.downloadArray(rows, padded), length);
  }

  /**
   * Waits for a table of {@link #LONGS}, and returns its rows. The JVM takes eight times as long to
   * clear a new array as the bus takes to fill it, so long rows are allocated on several threads.
   */
  static long[][] downloadRows(GridView table) {
    Extent extent = table.extent();
    IntStream lines = IntStream.range(0, extent.height());
    long[][] rows =
        (extent.width() >= LEAST_PARALLEL_ROW ? lines.parallel() : lines)
            .mapToObj(line -> new long[extent.width()])
            .toArray(long[][]::new);
    HostView host = HostView.all(NestedArrays.ofRows(rows, extent), extent);
    HostCopies.download(table, host.asTargetFor(table.shape()));
    return rows;
  }

  static GridView upload(Workspace workspace, long[] values) {
    GridView array = borrow(workspace, values.length, LONGS);
    long[] padded = Arrays.copyOf(values, Math.toIntExact(array.extent().elements()));
    HostCopies.uploadArray(padded, array);
    return array;
  }
}
