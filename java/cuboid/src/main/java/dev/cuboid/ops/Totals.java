package dev.cuboid.ops;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Storage;
import dev.cuboid.internal.LeakWatch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A device's room for the partial results of reductions. It is kept until the device closes,
 * because freeing memory waits for all of its streams. Reductions that run at once each get their
 * own.
 */
final class Totals implements AutoCloseable {
  static final int COUNT = 8192;

  private final Device device;
  private final Deque<Array2D> idle = new ArrayDeque<>();
  private boolean closed;

  private Totals(Device device) {
    this.device = device;
  }

  static Totals of(Device device) {
    return device.attachment(Totals.class, Totals::new);
  }

  /** Lends a row of {@link #COUNT} doubles to work that has finished with it when it returns. */
  double lend(ToDoubleFunction<Array2D> work) {
    Array2D room = takeIdle();
    if (room == null) {
      room = LeakWatch.ignoring(this::newRoom);
    }
    try {
      return work.applyAsDouble(room);
    } finally {
      giveBack(room);
    }
  }

  private Array2D newRoom() {
    return Array2D.builder(device, COUNT, 1)
        .withElementType(ElementType.FLOAT64)
        .withStorage(Storage.DENSE)
        .uninitialized()
        .build();
  }

  private synchronized @Nullable Array2D takeIdle() {
    return idle.poll();
  }

  private synchronized void giveBack(Array2D room) {
    if (closed) {
      room.close();
    } else {
      idle.push(room);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    idle.forEach(Array2D::close);
    idle.clear();
  }
}
