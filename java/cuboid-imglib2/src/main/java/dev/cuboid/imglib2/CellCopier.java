package dev.cuboid.imglib2;

import dev.cuboid.Extent;

/** Copies cells to and from a batch's array, a row at a time. */
record CellCopier(Cells cells) implements BoxCopier {
  @Override
  public long[] cellSides() {
    return cells.cellSides();
  }

  @Override
  public void read(ImageBox box, Object values) {
    cells.read(box, (part, array, cellBox) -> copyRows(part, array, cellBox, values, box));
  }

  @Override
  public void write(ImageBox box, Object values, LostWrites losses) {
    cells.write(box, (part, array, cellBox) -> copyRows(part, values, box, array, cellBox), losses);
  }

  /** Copies a part that lies in both boxes, each of which is held by a flat array. */
  private static void copyRows(
      ImageBox part, Object source, ImageBox sourceBox, Object target, ImageBox targetBox) {
    Extent extent = part.extent();
    for (long z = part.z(); z < part.z() + extent.depth(); z++) {
      int from = sourceBox.indexOf(part.x(), part.y(), z);
      int to = targetBox.indexOf(part.x(), part.y(), z);
      for (int row = 0; row < extent.height(); row++) {
        System.arraycopy(source, from, target, to, extent.width());
        from += sourceBox.extent().width();
        to += targetBox.extent().width();
      }
    }
  }
}
