package dev.cuboid.bricks;

import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.GpuStream;
import dev.cuboid.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * One thread of a run, with a device and a stream of its own. Its set-up, its bricks and the
 * closing of what it owns all happen on that thread, so none of them needs a lock.
 */
public final class BrickWorker {
  /**
   * Prepares a worker: compiles its kernels and allocates what it needs. No brick is worked on
   * until every worker is ready.
   *
   * @param <F> a {@link BrickFunction} or a {@link BrickReduction}
   */
  @FunctionalInterface
  public interface Setup<F> {
    /** Returns what this worker does with each of its bricks. */
    F setUp(BrickWorker worker) throws Exception;
  }

  private final Device device;
  private final GridStacks stacks;

  /** This worker's number among those of its device. */
  private final int number;

  private final GpuStream stream;
  private final Extent brickExtent;
  private final long budget;
  private final List<AutoCloseable> owned = new ArrayList<>();
  private long gridBytes;
  private int layersTaken;

  BrickWorker(Device device, GridStacks stacks, int number, Extent brickExtent, long budget) {
    this.device = device;
    this.stacks = stacks;
    this.number = number;
    this.brickExtent = brickExtent;
    this.budget = budget;
    stream = device.newStream();
  }

  /** Returns the device that this worker's bricks are on. */
  public Device device() {
    return device;
  }

  /** Returns the stream of all this worker's bricks. */
  public GpuStream stream() {
    return stream;
  }

  /** Returns the size of a full brick, without any halo. No brick is larger. */
  public Extent brickExtent() {
    return brickExtent;
  }

  /**
   * Has something closed when the run ends, however it ends, the latest first. Pass a lambda for a
   * close hook.
   *
   * @return the argument
   * @throws IllegalStateException for a grid that takes the worker over its share of the device
   *     budget; make room with {@link Bricks#withWorkerBytes}
   */
  public <T extends AutoCloseable> T own(T resource) {
    owned.add(Objects.requireNonNull(resource, "resource"));
    if (resource instanceof Grid grid) {
      gridBytes += grid.extent().elements() * grid.channels() * grid.elementType().bytes();
      if (gridBytes > budget) {
        throw new IllegalStateException(
            ("with %s a worker holds %d bytes, but its share of the device budget is %d; make room"
                    + " with withWorkerBytes")
                .formatted(grid, gridBytes, budget));
      }
    }
    return resource;
  }

  /** Returns an uninitialised grid on this worker's stream, for the length of the run. */
  Grid newGrid(Operand operand, Extent brick) {
    Grid grid =
        GridStacks.suits(operand, brick)
            ? stacks.layer(layersTaken++, number, operand, brick)
            : operand.allocate(device, brick);
    return own(grid).on(stream);
  }

  /**
   * Closes everything, whatever fails, once no queued work can use it any more. This allocates
   * nothing itself, so a full heap keeps no hook from running.
   */
  void close(Consumer<Throwable> onFailure) {
    try {
      stream.synchronize();
    } catch (Throwable failure) {
      onFailure.accept(failure);
    }
    while (!owned.isEmpty()) {
      close(owned.remove(owned.size() - 1), onFailure);
    }
    close(stream, onFailure);
  }

  static void close(AutoCloseable resource, Consumer<Throwable> onFailure) {
    try {
      resource.close();
    } catch (Throwable failure) {
      onFailure.accept(failure);
    }
  }
}
