package dev.cuboid.imglib2;

import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.HostVolume;
import java.nio.Buffer;

/**
 * Copies each cell straight between its own array and its region of the grid. A box that takes only
 * a little from each cell, because the cells are small or the box is thin, goes in batches instead.
 */
record DirectCells(Cells cells, Batches batches) implements GridCopier {
  /** From this size on, a copy to the GPU for each part costs less than gathering the parts. */
  private static final int LEAST_MEAN_BYTES = 96 << 10;

  @Override
  public void read(ImageBox box, Grid target) {
    if (hasSmallParts(box, target)) {
      batches.read(box, target);
    } else {
      cells.read(
          box,
          (part, array, cellBox) -> box.regionFor(part, target).upload(view(part, array, cellBox)));
    }
  }

  @Override
  public void write(ImageBox box, Grid source, LostWrites losses) {
    if (hasSmallParts(box, source)) {
      batches.write(box, source, losses);
    } else {
      cells.write(
          box,
          (part, array, cellBox) ->
              box.regionFor(part, source).download(view(part, array, cellBox)),
          losses);
    }
  }

  private boolean hasSmallParts(ImageBox box, Grid grid) {
    long bytes = box.extent().elements() * grid.elementType().bytes();
    return bytes / box.countParts(cells.cellSides()) < LEAST_MEAN_BYTES;
  }

  private static HostVolume view(ImageBox part, Object array, ImageBox cellBox) {
    Extent cell = cellBox.extent();
    Extent size = part.extent();
    // A cache may give a cell at the image's edge the array of a full one.
    Buffer values = ImageArrays.wrap(array).limit(Math.toIntExact(cell.elements()));
    return HostVolume.of(values, cell.width(), cell.height(), cell.depth())
        .region(
            (int) (part.x() - cellBox.x()),
            (int) (part.y() - cellBox.y()),
            (int) (part.z() - cellBox.z()),
            size.width(),
            size.height(),
            size.depth());
  }
}
