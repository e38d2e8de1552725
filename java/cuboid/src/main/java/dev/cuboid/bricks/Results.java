package dev.cuboid.bricks;

import dev.cuboid.Device;
import dev.cuboid.Grid;
import dev.cuboid.Storage;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Takes {@linkplain Strips strips} of output to their store. If that would overwrite elements that
 * another brick has yet to read, they wait in pinned host memory, of which there is a fixed number
 * of slots.
 */
final class Results implements AutoCloseable {
  private record Waiting(Place place, Grid slot, long lastReader) {}

  private final BrickStore.Writer writer;
  private final Tiling tiling;
  private final Reach reach;
  private final Operand slotKind;
  private final boolean mustWait;
  private final List<Grid> slots = new ArrayList<>();
  private final Deque<Grid> freeSlots = new ArrayDeque<>();
  private final Queue<Waiting> waiting =
      new PriorityQueue<>(Comparator.comparingLong(Waiting::lastReader));

  Results(Description.Output output, Tiling tiling, Reach reach) throws IOException {
    slotKind = output.operand().as(Halo.NONE, Storage.PINNED_HOST);
    mustWait = reach.mostWaiting(tiling) > 0;
    this.tiling = tiling;
    this.reach = reach;
    writer = output.store().newWriter();
  }

  /**
   * Allocates the slots before anything is overwritten. There are enough that a worker which lacks
   * one only has to wait for a write that is already under way.
   */
  synchronized void reserve(Device device, long bricksUnderWay) {
    long count = Math.min(reach.mostWaiting(tiling) + bricksUnderWay, tiling.count());
    while (mustWait && slots.size() < count) {
      Grid slot = slotKind.allocate(device, tiling.brick());
      slots.add(slot);
      freeSlots.add(slot);
    }
  }

  void put(Place place, Grid brick) throws IOException, InterruptedException {
    if (!mustWait) {
      writer.write(brick, place.x(), place.y(), place.z());
      brick.stream().synchronize();
      return;
    }
    Grid slot = takeSlot();
    brick.copyTo(Grids.onStreamOf(brick, Grids.corner(slot, place.extent())));
    brick.stream().synchronize();
    synchronized (this) {
      waiting.add(new Waiting(place, slot, reach.lastReader(tiling, place)));
    }
  }

  /**
   * Writes the results whose readers have all finished.
   *
   * @param brick any grid of the calling worker, for its stream
   */
  void writeThoseBefore(long oldestUnfinished, Grid brick) {
    for (Waiting due; (due = takeDue(oldestUnfinished)) != null; ) {
      Place place = due.place();
      try {
        Grid result = Grids.onStreamOf(brick, Grids.corner(due.slot(), place.extent()));
        writer.write(result, place.x(), place.y(), place.z());
        result.stream().synchronize();
      } catch (IOException | RuntimeException failure) {
        throw new BrickException(place, failure);
      } finally {
        release(due.slot());
      }
    }
  }

  /** Gives up on the waiting results, so that no worker is left waiting for their slots. */
  synchronized void abandon() {
    while (!waiting.isEmpty()) {
      release(waiting.remove().slot());
    }
  }

  private synchronized Grid takeSlot() throws InterruptedException {
    while (freeSlots.isEmpty()) {
      wait();
    }
    return freeSlots.remove();
  }

  private synchronized void release(Grid slot) {
    freeSlots.add(slot);
    notifyAll();
  }

  private synchronized @Nullable Waiting takeDue(long oldestUnfinished) {
    Waiting first = waiting.peek();
    return first != null && first.lastReader() < oldestUnfinished ? waiting.remove() : null;
  }

  void commit() throws IOException {
    writer.commit();
  }

  @Override
  public synchronized void close() throws IOException {
    try (writer) {
      slots.forEach(Grid::close);
    }
  }
}
