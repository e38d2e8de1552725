package dev.cuboid.imglib2;

import dev.cuboid.ElementType;
import dev.cuboid.Grid;
import java.nio.Buffer;
import java.util.function.BiConsumer;

/**
 * Copies a view, or small parts of cells. A copy to the GPU for each small part would be slow. So a
 * box of the image is cut into <em>batches</em> of a few megabytes. A {@link BoxCopier} gathers
 * each batch into a flat array, which then goes to the GPU in one copy. Writing does the same
 * backwards.
 */
final class Batches implements GridCopier {
  /** Large enough for the transfer engine's full speed, and small enough for the CPU's cache. */
  private static final int BATCH_BYTES = 8 << 20;

  private final ElementType type;
  private final BoxCopier copier;
  private final BatchArrays arrays;

  Batches(ElementType type, BoxCopier copier) {
    this.type = type;
    this.copier = copier;
    arrays = new BatchArrays(type);
  }

  @Override
  public void read(ImageBox box, Grid target) {
    forEachBatch(
        box,
        (batch, values) -> {
          copier.read(batch, values.array());
          box.regionFor(batch, target).upload(values);
        });
  }

  @Override
  public void write(ImageBox box, Grid source, LostWrites losses) {
    forEachBatch(
        box,
        (batch, values) -> {
          box.regionFor(batch, source).download(values);
          copier.write(batch, values.array(), losses);
        });
  }

  private void forEachBatch(ImageBox box, BiConsumer<ImageBox, Buffer> copy) {
    for (ImageBox batch : box.cutAlong(batchSides(box))) {
      Buffer values = arrays.borrow(Math.toIntExact(batch.extent().elements()));
      copy.accept(batch, values);
      arrays.giveBack(values);
    }
  }

  /**
   * Returns the sides of the tiles that cut a box into batches. A batch consists of whole cells, so
   * that each cell is fetched once. It has as many cells along x as fit, and then grows along y and
   * z. If one cell is too large by itself, it is cut into slices or rows.
   */
  private long[] batchSides(ImageBox box) {
    long[] cell = copier.cellSides();
    long[] wanted = {box.extent().width(), box.extent().height(), box.extent().depth()};
    long room = BATCH_BYTES / type.bytes();
    if (cell[0] * cell[1] * cell[2] > room) {
      cell = new long[] {1, 1, 1};
    }
    long cells = room / (cell[0] * cell[1] * cell[2]);
    long[] sides = new long[cell.length];
    for (int axis = 0; axis < sides.length; axis++) {
      // A box that does not start at a cell's edge touches one more.
      long touched = (wanted[axis] + 2 * cell[axis] - 2) / cell[axis];
      sides[axis] = touched <= cells ? Long.MAX_VALUE : cells * cell[axis];
      cells = Math.max(1, cells / touched);
    }
    return sides;
  }
}
