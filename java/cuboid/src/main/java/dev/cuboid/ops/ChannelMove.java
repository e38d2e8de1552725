package dev.cuboid.ops;

import dev.cuboid.internal.kernels.ChannelsCu;
import dev.cuboid.internal.memory.Format;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.memory.Shape;
import dev.cuboid.internal.ops.Launches;
import dev.cuboid.internal.ops.Operands;
import dev.cuboid.internal.ops.Operation;
import dev.cuboid.internal.ops.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Moves values between a grid of several channels, the whole, and one grid for each, the planes.
 * Launches channels.cu, which moves bits, so a plane of another type is converted on the way.
 */
enum ChannelMove implements Operation {
  SPLIT {
    @Override
    public void run(Workspace workspace, Operands operands) {
      GridView[] targets =
          operands.outputs().stream().map(workspace::target).toArray(GridView[]::new);
      GridView whole = workspace.readApartFrom(operands.in(), targets);
      List<GridView> planes = Stream.of(targets).map(it -> inTypeOf(whole, it, workspace)).toList();
      launch(workspace, whole, planes);
      for (int channel = 0; channel < targets.length; channel++) {
        convertUnlessSame(workspace, planes.get(channel), targets[channel]);
      }
    }
  },

  MERGE {
    @Override
    public void run(Workspace workspace, Operands operands) {
      GridView whole = workspace.target(operands.out());
      List<GridView> planes = new ArrayList<>();
      for (GridView input : operands.inputs()) {
        GridView source = workspace.readApartFrom(input, whole);
        GridView plane = inTypeOf(whole, source, workspace);
        convertUnlessSame(workspace, source, plane);
        planes.add(plane);
      }
      launch(workspace, whole, planes);
    }
  };

  @Override
  public void check(Operands operands) {
    GridView whole = this == SPLIT ? operands.in() : operands.out();
    List<GridView> planes = this == SPLIT ? operands.outputs() : operands.inputs();
    if (planes.size() != whole.channels()) {
      throw new IllegalArgumentException(
          "%s needs a grid for each of its %d channels, but got %d"
              .formatted(whole, whole.channels(), planes.size()));
    }
    for (int channel = 0; channel < planes.size(); channel++) {
      GridView plane = planes.get(channel);
      if (plane.channels() != 1 || !plane.extent().equals(whole.extent())) {
        throw new IllegalArgumentException(
            "the grid for channel %d must be %s with one channel, but is %s"
                .formatted(channel, whole.extent(), plane));
      }
      for (int earlier = 0; this == SPLIT && earlier < channel; earlier++) {
        if (plane.box().overlaps(planes.get(earlier).box())) {
          throw new IllegalArgumentException(
              "the outputs for channels %d and %d overlap".formatted(earlier, channel));
        }
      }
    }
  }

  @Override
  public Optional<Margin> halo() {
    return Optional.of(Margin.NONE);
  }

  @Override
  public long temporaryBytes(List<Shape> inputs, List<Shape> outputs) {
    Shape whole = (this == SPLIT ? inputs : outputs).get(0);
    Format plane = new Format(whole.format().type(), 1);
    long converted =
        (this == SPLIT ? outputs : inputs)
            .stream().filter(it -> !it.format().equals(plane)).count();
    return converted * Workspace.bytesOfTemporary(whole.extent(), plane);
  }

  /** The plane itself if it has the whole's type, and else a temporary that does. */
  private static GridView inTypeOf(GridView whole, GridView plane, Workspace workspace) {
    return plane.type() == whole.type()
        ? plane
        : workspace.temporary(plane.extent(), new Format(whole.type(), 1));
  }

  private static void convertUnlessSame(Workspace workspace, GridView from, GridView to) {
    if (!from.equals(to)) {
      Conversion.PLAIN.launch(workspace, from, to);
    }
  }

  void launch(Workspace workspace, GridView whole, List<GridView> planes) {
    GridView[] padded = new GridView[ChannelsCu.MOST_CHANNELS];
    Arrays.setAll(padded, channel -> planes.get(Math.min(channel, planes.size() - 1)));
    workspace.launch(
        ChannelsCu.moveChannels(whole.type().bytes(), whole.channels(), this == SPLIT),
        Launches.overRuns(whole),
        whole,
        padded);
  }
}
