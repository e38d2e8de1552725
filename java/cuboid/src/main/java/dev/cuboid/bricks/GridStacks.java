package dev.cuboid.bricks;

import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Storage;
import dev.cuboid.internal.launch.Faces;
import dev.cuboid.internal.memory.Layers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The large grids of one device's workers. Every worker needs the same grids, and the driver takes
 * about a quarter of a millisecond for each large allocation, and again to free it. So the workers'
 * grids of one kind lie on top of each other in a single allocation, a <em>stack</em>, of which
 * each worker gets one layer. A stack takes just the memory that its layers would take apart.
 *
 * <p>The workers must all ask for their grids in the same order, since that is how a stack is
 * found.
 */
final class GridStacks {
  /**
   * The driver cuts smaller grids out of pages that it already has, which is quick. Kept apart,
   * they also let the emulator notice a kernel that runs over the end of a brick.
   */
  private static final long SMALLEST_BYTES = 2 << 20;

  private final Device device;
  private final int workers;

  /** This object's monitor guards the list while the workers run. */
  private final List<Grid> stacks = new ArrayList<>();

  GridStacks(Device device, int workers) {
    this.device = device;
    this.workers = workers;
  }

  /** A layer of a dense stack might not be aligned, and a texture covers a whole CUDA array. */
  static boolean suits(Operand operand, Extent brick) {
    return operand.storage() == Storage.PITCHED && operand.bytes(brick) >= SMALLEST_BYTES;
  }

  /**
   * Returns one worker's layer of a stack, which that worker must close. The stack is allocated for
   * the first worker that asks.
   *
   * @param stack how many layers this worker has asked for before
   * @param worker the worker's number among those of this device
   */
  synchronized Grid layer(int stack, int worker, Operand operand, Extent brick) {
    Extent size = operand.halo().around(brick);
    if (stack == stacks.size()) {
      int axis = operand.is3D() ? Axes.Z : Axes.Y;
      Extent whole = Axes.withSide(size, axis, Math.multiplyExact(Axes.sides(size)[axis], workers));
      stacks.add(operand.as(Halo.NONE, Storage.PITCHED).allocate(device, whole));
    }
    Grid all = stacks.get(stack);
    return (Grid) Faces.faceLike(all, Layers.of(Faces.requireGrid(all), worker, size));
  }

  /** Frees the stacks once the workers have ended. This allocates nothing. */
  void close(Consumer<Throwable> onFailure) {
    for (int i = 0; i < stacks.size(); i++) {
      BrickWorker.close(stacks.get(i), onFailure);
    }
  }
}
