package dev.cuboid.internal.memory;

import dev.cuboid.Extent;
import dev.cuboid.internal.lifetime.Lifetime.Footprint;
import dev.cuboid.internal.lifetime.Lifetime.Owner;
import dev.cuboid.internal.queue.MemoryLifetime;

/**
 * Cuts linear memory into equal layers of rows, each of which behaves like an allocation of its
 * own. A region would not. It would have the slice pitch of the whole, and a failure that spoiled
 * one region would spoil them all.
 */
public final class Layers {
  private Layers() {}

  /** Returns one layer of a whole grid. The grid's memory stays until the layer is closed too. */
  public static GridView of(GridView grid, int index, Extent size) {
    Allocation whole = grid.box().memory();
    Shape shape = new Shape(size, grid.dimensions(), grid.format(), whole.shape().storage());
    long base = whole.base() + index * shape.rows() * whole.pitch();
    MemoryLifetime held = whole.lifetime();
    MemoryLifetime own;
    held.acquire();
    try {
      own =
          new MemoryLifetime(
              whole.context(), Owner.USER, shape::toString, Footprint.NONE, held::release);
    } catch (Throwable failure) {
      held.release();
      throw failure;
    }
    return GridView.owning(
        new Allocation(whole.context(), own, shape, base, whole.pitch(), size.height()),
        grid.stream());
  }
}
