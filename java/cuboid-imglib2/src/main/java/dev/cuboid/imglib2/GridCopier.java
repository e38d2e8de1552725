package dev.cuboid.imglib2;

import dev.cuboid.Grid;

/** Copies boxes between an image and grids of their size. All workers of a run share one. */
interface GridCopier {
  void read(ImageBox box, Grid target);

  void write(ImageBox box, Grid source, LostWrites losses);
}
