package dev.cuboid.imglib2;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import net.imglib2.Dirty;
import net.imglib2.RandomAccess;
import net.imglib2.RandomAccessible;
import net.imglib2.img.cell.AbstractCellImg;
import net.imglib2.img.cell.Cell;
import net.imglib2.img.cell.CellImg;
import org.jspecify.annotations.Nullable;

/** Hands out the arrays of a cell image, for the parts of a box. */
final class Cells {
  /** Below this, handing cells to other threads takes longer than copying them. */
  private static final int LEAST_PARALLEL_ELEMENTS = 1 << 16;

  /** Larger cells go one at a time, since the transfer engine has threads for so large a copy. */
  private static final int MOST_ELEMENTS_OF_A_PARALLEL_CELL = 1 << 19;

  /** Copies a part of a box to or from the array of the one cell that it lies in. */
  interface Copy {
    void run(ImageBox part, Object array, ImageBox cellBox);
  }

  private final RandomAccessible<? extends Cell<?>> cells;
  private final long[] cellSides = {1, 1, 1};
  private final long[] imageSides = {1, 1, 1};
  private final boolean loadsCellsOnDemand;
  private final boolean mayUseThreads;
  private final ElementType type;

  /** Serves the cells that are not arrays, such as the constant ones of a sparse image. */
  private final BoxCopier pixels;

  Cells(AbstractCellImg<?, ?, ?, ?> image, ElementType type, BoxCopier pixels) {
    this.type = type;
    this.pixels = pixels;
    cells = image.getCells();
    loadsCellsOnDemand = !(image instanceof CellImg);
    for (int axis = 0; axis < image.numDimensions(); axis++) {
      imageSides[axis] = image.dimension(axis);
      cellSides[axis] = Math.min(image.getCellGrid().cellDimension(axis), imageSides[axis]);
    }
    // A loader of cells, or a class of data that is not ImgLib2's own, may not be thread-safe. With
    // one worker, such code must be called from one thread only.
    mayUseThreads =
        !loadsCellsOnDemand
            && arrayOf(cellOf(new ImageBox(0, 0, 0, new Extent(1, 1)))) != null
            && cellSides[0] * cellSides[1] * cellSides[2] <= MOST_ELEMENTS_OF_A_PARALLEL_CELL;
  }

  long[] cellSides() {
    return cellSides.clone();
  }

  void read(ImageBox box, Copy fromCell) {
    forEachCell(
        box,
        part -> {
          Cell<?> cell = cellOf(part);
          Object array = arrayOf(cell);
          if (array == null) {
            Object values = newArrayFor(part);
            pixels.read(part, values);
            fromCell.run(part, values, part);
            return;
          }
          try {
            fromCell.run(part, array, cellAround(part));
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
          Object array = arrayOf(cell);
          if (array == null) {
            Object values = newArrayFor(part);
            intoCell.run(part, values, part);
            pixels.write(part, values, losses);
            return;
          }
          try {
            intoCell.run(part, array, cellAround(part));
            if (cell.getData() instanceof Dirty tracked) {
              tracked.setDirty();
            }
            // With no cache behind the image, asking again gives a new cell with the old values.
            if (loadsCellsOnDemand && !Objects.deepEquals(array, arrayOf(cellOf(part)))) {
              throw LostWrites.refusal();
            }
          } finally {
            // A cache may save and drop a cell as soon as nothing refers to it.
            Reference.reachabilityFence(cell);
          }
        });
  }

  private void forEachCell(ImageBox box, Consumer<ImageBox> copy) {
    List<ImageBox> parts = box.cutAlong(cellSides);
    if (!mayUseThreads || box.extent().elements() < LEAST_PARALLEL_ELEMENTS) {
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

  private static @Nullable Object arrayOf(Cell<?> cell) {
    return ImageArrays.behind(cell.getData());
  }

  private Object newArrayFor(ImageBox part) {
    return Array.newInstance(type.javaType(), Math.toIntExact(part.extent().elements()));
  }

  /**
   * Returns the box of the cell that a part lies in. Like ImgLib2, this goes by the grid of cells
   * and not by what a cell says of itself, since one cell object may stand at many places.
   */
  private ImageBox cellAround(ImageBox part) {
    long[] origin = {part.x(), part.y(), part.z()};
    int[] sides = new int[origin.length];
    for (int axis = 0; axis < origin.length; axis++) {
      origin[axis] -= origin[axis] % cellSides[axis];
      sides[axis] = (int) Math.min(cellSides[axis], imageSides[axis] - origin[axis]);
    }
    return new ImageBox(origin[0], origin[1], origin[2], new Extent(sides[0], sides[1], sides[2]));
  }
}
