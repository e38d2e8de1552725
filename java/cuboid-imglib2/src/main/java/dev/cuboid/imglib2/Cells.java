package dev.cuboid.imglib2;

import dev.cuboid.Extent;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import net.imglib2.Dirty;
import net.imglib2.RandomAccess;
import net.imglib2.RandomAccessible;
import net.imglib2.img.cell.AbstractCellImg;
import net.imglib2.img.cell.Cell;
import net.imglib2.img.cell.CellImg;

/** Hands out the arrays of a cell image, for the parts of a box, on several threads. */
final class Cells {
  /** Below this, handing cells to other threads takes longer than copying them. */
  private static final int LEAST_PARALLEL_ELEMENTS = 1 << 16;

  /**
   * A cell of more is shared among threads by the transfer engine itself. If it is loaded on
   * demand, one for each thread might also take much of the heap.
   */
  private static final int MOST_ELEMENTS_OF_A_PARALLEL_CELL = 1 << 19;

  /** Copies a part of a box to or from the array of the one cell that it lies in. */
  interface Copy {
    void run(ImageBox part, Object array, ImageBox cellBox);
  }

  private final RandomAccessible<? extends Cell<?>> cells;
  private final long[] cellSides = {1, 1, 1};
  private final boolean loadsCellsOnDemand;

  Cells(AbstractCellImg<?, ?, ?, ?> image) {
    cells = image.getCells();
    loadsCellsOnDemand = !(image instanceof CellImg);
    for (int axis = 0; axis < image.numDimensions(); axis++) {
      cellSides[axis] = Math.min(image.getCellGrid().cellDimension(axis), image.dimension(axis));
    }
  }

  /**
   * Returns whether the cells are Java arrays. The first tells, since all cells of an image have
   * the same class of data.
   */
  boolean hasArrayCells() {
    return ImageArrays.behind(cellOf(new ImageBox(0, 0, 0, new Extent(1, 1))).getData()) != null;
  }

  long[] cellSides() {
    return cellSides.clone();
  }

  long elementsOfACell() {
    return cellSides[0] * cellSides[1] * cellSides[2];
  }

  void read(ImageBox box, Copy fromCell) {
    forEachCell(
        box,
        part -> {
          Cell<?> cell = cellOf(part);
          try {
            fromCell.run(part, arrayOf(cell), boxOf(cell));
          } finally {
            Reference.reachabilityFence(cell);
          }
        });
  }

  void write(ImageBox box, Copy intoCell, LostWrites losses) {
    forEachCell(
        box,
        part -> {
          Cell<?> cell = cellOf(part);
          try {
            intoCell.run(part, arrayOf(cell), boxOf(cell));
            if (cell.getData() instanceof Dirty tracked) {
              tracked.setDirty();
            }
            if (loadsCellsOnDemand) {
              // With no cache behind the image, asking again gives a new cell with the old values.
              losses.note(Objects.deepEquals(arrayOf(cell), arrayOf(cellOf(part))));
            }
          } finally {
            // A cache may save and drop a cell as soon as nothing refers to it.
            Reference.reachabilityFence(cell);
          }
        });
  }

  private void forEachCell(ImageBox box, Consumer<ImageBox> copy) {
    List<ImageBox> parts = box.cutAlong(cellSides);
    if (box.extent().elements() < LEAST_PARALLEL_ELEMENTS
        || elementsOfACell() > MOST_ELEMENTS_OF_A_PARALLEL_CELL) {
      parts.forEach(copy);
    } else {
      ParallelCopies.forEach(parts, copy);
    }
  }

  private Cell<?> cellOf(ImageBox part) {
    RandomAccess<? extends Cell<?>> access = cells.randomAccess();
    long[] origin = {part.x(), part.y(), part.z()};
    for (int axis = 0; axis < access.numDimensions(); axis++) {
      access.setPosition(origin[axis] / cellSides[axis], axis);
    }
    return access.get();
  }

  private static Object arrayOf(Cell<?> cell) {
    return Objects.requireNonNull(ImageArrays.behind(cell.getData()), "a cell is not an array");
  }

  private static ImageBox boxOf(Cell<?> cell) {
    boolean isFlat = cell.numDimensions() == 2;
    Extent extent =
        new Extent(
            (int) cell.dimension(0), (int) cell.dimension(1), isFlat ? 1 : (int) cell.dimension(2));
    return new ImageBox(cell.min(0), cell.min(1), isFlat ? 0 : cell.min(2), extent);
  }
}
