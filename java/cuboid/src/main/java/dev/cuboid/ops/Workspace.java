package dev.cuboid.ops;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.GpuStream;
import dev.cuboid.Grid;
import dev.cuboid.Kernel;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * One run of an operation: its stream, and the temporary grids that let its kernels see nothing but
 * separate grids in device memory. A graph that captures the run keeps those for itself.
 */
final class Workspace implements AutoCloseable {
  final Kernels kernels;

  private final Grid anchor;
  private final GpuStream stream;
  private final List<Grid> temporaries = new ArrayList<>();

  /** For work on the device and the stream of a grid. */
  Workspace(Grid anchor) {
    this.anchor = anchor;
    this.stream = anchor.stream();
    this.kernels = Kernels.of(anchor.device());
  }

  /**
   * Has {@code work} fill a grid in device memory, which is {@code out} or is then copied there.
   */
  static void write(Grid out, BiConsumer<Workspace, Grid> work) {
    try (Workspace workspace = new Workspace(out)) {
      if (Operands.isInDeviceMemory(out)) {
        work.accept(workspace, out);
      } else {
        Grid target = workspace.temporaryLike(out);
        work.accept(workspace, target);
        target.copyTo(out);
      }
    }
  }

  /** The elements of {@code in}, in device memory. */
  Grid read(Grid in) {
    return Operands.isInDeviceMemory(in) ? in : copyOf(in);
  }

  /** The same, in memory that writing to {@code target} leaves alone. */
  Grid readApartFrom(Grid in, Grid target) {
    return Operands.isInDeviceMemory(in) && !Operands.mayOverlap(in, target) ? in : copyOf(in);
  }

  /** The same, for a kernel that reads only the value that it is about to replace. */
  Grid readElementwise(Grid in, Grid target) {
    boolean inPlace = Operands.isInDeviceMemory(in) && Operands.coincide(in, target);
    return inPlace ? in : readApartFrom(in, target);
  }

  Volume3D temporary(Extent extent, ElementType type, int channels) {
    Volume3D grid =
        Volume3D.builder(anchor.device(), extent)
            .withElementType(type)
            .withChannels(channels)
            .withStorage(Storage.DENSE)
            .uninitialized()
            .build();
    temporaries.add(grid);
    return grid.on(stream);
  }

  Kernel kernel(String module, String name) {
    return kernels.shipped(module, name).on(stream);
  }

  private Grid temporaryLike(Grid grid) {
    return temporary(grid.extent(), grid.elementType(), grid.channels());
  }

  private Grid copyOf(Grid in) {
    Grid copy = temporaryLike(in);
    in.on(stream).copyTo(copy);
    return copy;
  }

  @Override
  public void close() {
    temporaries.forEach(Grid::close);
  }
}
