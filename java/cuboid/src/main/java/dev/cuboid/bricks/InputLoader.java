package dev.cuboid.bricks;

import static dev.cuboid.bricks.Axes.X;
import static dev.cuboid.bricks.Axes.Y;
import static dev.cuboid.bricks.Axes.Z;

import dev.cuboid.Boundary;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.bricks.Description.Input;
import java.io.IOException;
import java.util.List;

/**
 * Brings the bricks of one input to one worker. Each element crosses the bus once for a brick; the
 * halo outside the volume is then made from those by copies on the device.
 */
final class InputLoader {
  /** Elements that follow each other both in the store and in the brick. */
  private record Run(long inStore, int inBrick, int length) {}

  /**
   * Along one axis of a brick and its halo, the stretch that is read from the store. The rest
   * follows from it by the boundary rule, as if the stretch were the whole volume.
   */
  private record Window(List<Run> runs, int start, int length, int brickLength) {

    static Window of(long first, int brickLength, long volumeLength, boolean wraps) {
      long end = first + brickLength;
      // Wrapping, any stretch as long as the volume holds every element once.
      long from = Math.max(first, wraps ? Math.min(0, end - volumeLength) : 0);
      int length = (int) (Math.min(end, wraps ? from + volumeLength : volumeLength) - from);
      int start = (int) (from - first);
      long inStore = Math.floorMod(from, volumeLength);
      int head = (int) Math.min(length, volumeLength - inStore);
      Run run = new Run(inStore, start, head);
      List<Run> runs =
          head == length ? List.of(run) : List.of(run, new Run(0, start + head, length - head));
      return new Window(runs, start, length, brickLength);
    }

    int sourceOf(int position, Boundary boundary) {
      return start + boundary.index((long) position - start, length);
    }
  }

  private final OpenInput source;
  private final Halo halo;
  private final Boundary boundary;
  private final Tiling tiling;
  private final BrickBuffer buffer;

  InputLoader(Input input, OpenInput source, Tiling tiling, BrickBuffer buffer) {
    this.source = source;
    halo = input.operand().halo();
    boundary = input.boundary();
    this.tiling = tiling;
    this.buffer = buffer;
  }

  /** Sets a brick, and as much of its halo as the store holds or a constant fills. */
  void read(Place place) throws IOException {
    Grid brick = buffer.prepare(place);
    Window[] windows = windowsOf(place);
    boolean fillsHalo = boundary.isConstant() && !extentOf(windows).equals(brick.extent());
    if (fillsHalo && buffer.hasPadding(place)) {
      brick.fill(boundary.value());
    } else if (fillsHalo) {
      buffer.fill(place, boundary.value());
    }
    readRuns(brick, windows);
  }

  private static Extent extentOf(Window[] windows) {
    return new Extent(windows[X].length(), windows[Y].length(), windows[Z].length());
  }

  private Window[] windowsOf(Place place) {
    int[] lengths = Axes.sides(halo.around(place.extent()));
    boolean wraps = boundary.equals(Boundary.WRAP);
    Window[] windows = new Window[Axes.COUNT];
    for (int axis = 0; axis < Axes.COUNT; axis++) {
      long first = place.origin()[axis] - halo.along(axis);
      windows[axis] = Window.of(first, lengths[axis], tiling.volumeSide(axis), wraps);
    }
    return windows;
  }

  private void readRuns(Grid brick, Window[] windows) throws IOException {
    for (Run z : windows[Z].runs()) {
      for (Run y : windows[Y].runs()) {
        for (Run x : windows[X].runs()) {
          Extent size = new Extent(x.length(), y.length(), z.length());
          Grid part = brick.region(x.inBrick(), y.inBrick(), z.inBrick(), size);
          source.read(part, x.inStore(), y.inStore(), z.inStore());
        }
      }
    }
  }

  /**
   * Grows the box that was read to the whole brick one axis at a time, which gets corners right.
   */
  void extend(Place place) {
    if (boundary.isConstant()) {
      return;
    }
    Grid brick = buffer.withoutPadding(place);
    Window[] windows = windowsOf(place);
    int[] origin = {windows[X].start(), windows[Y].start(), windows[Z].start()};
    Extent size = extentOf(windows);
    for (int axis = 0; axis < Axes.COUNT; axis++) {
      Window window = windows[axis];
      if (window.length() < window.brickLength()) {
        origin[axis] = 0;
        size = Axes.withSide(size, axis, window.brickLength());
        Grid bar = brick.region(origin[X], origin[Y], origin[Z], size);
        fillPlanes(bar, axis, window, 0, window.start());
        fillPlanes(bar, axis, window, window.start() + window.length(), window.brickLength());
      }
    }
  }

  /** Sets the planes from one position to before another, in one copy for each ascending run. */
  private void fillPlanes(Grid bar, int axis, Window window, int from, int to) {
    for (int position = from; position < to; ) {
      int original = window.sourceOf(position, boundary);
      int count = 1;
      while (position + count < to
          && window.sourceOf(position + count, boundary) == original + count) {
        count++;
      }
      planes(bar, axis, original, count).copyTo(planes(bar, axis, position, count));
      position += count;
    }
  }

  private static Grid planes(Grid bar, int axis, int first, int count) {
    int[] origin = new int[Axes.COUNT];
    origin[axis] = first;
    return bar.region(origin[X], origin[Y], origin[Z], Axes.withSide(bar.extent(), axis, count));
  }
}
