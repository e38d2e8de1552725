package dev.cuboid.bricks;

import dev.cuboid.Array2D;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Volume3D;

/** Treats images and volumes alike. */
final class Grids {
  private Grids() {}

  static Grid region(Grid grid, int x, int y, int z, Extent size) {
    return grid instanceof Volume3D volume
        ? volume.region(x, y, z, size.width(), size.height(), size.depth())
        : ((Array2D) grid).region(x, y, size.width(), size.height());
  }

  static Grid region(Grid grid, int[] origin, Extent size) {
    return region(grid, origin[Axes.X], origin[Axes.Y], origin[Axes.Z], size);
  }

  /** The region at the origin, which is the grid itself if that has the size. */
  static Grid corner(Grid grid, Extent size) {
    return size.equals(grid.extent()) ? grid : region(grid, 0, 0, 0, size);
  }

  /** Views a grid on the stream of a brick, unless it belongs to another device. */
  static Grid onStreamOf(Grid brick, Grid grid) {
    return grid.device().ordinal() == brick.device().ordinal() ? grid.on(brick.stream()) : grid;
  }
}
