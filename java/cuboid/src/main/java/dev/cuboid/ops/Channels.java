package dev.cuboid.ops;

import dev.cuboid.Grid;
import dev.cuboid.internal.ops.Workspace;
import java.util.List;

/**
 * Takes the channels of a grid apart, and puts them together.
 *
 * <pre>{@code
 * Channels.split(photo, List.of(red, green, blue));
 * Ops.gaussian(green, green, 2, Boundary.NEAREST);
 * Channels.merge(List.of(red, green, blue), photo);
 * }</pre>
 *
 * <p>The operands, the rounding and the order of work are as in {@link Ops}. The grids' types may
 * differ.
 */
public final class Channels {
  private Channels() {}

  /**
   * Copies each channel into a grid of its own. The work is queued on the first one's stream.
   *
   * @param in a grid of any number of channels
   * @param outputs one grid for each channel, with one channel and the extent of {@code in}. They
   *     must not overlap each other.
   */
  public static void split(Grid in, List<? extends Grid> outputs) {
    Workspace.apply(ChannelMove.SPLIT, List.of(in), List.copyOf(outputs));
  }

  /**
   * Sets each channel from a grid of its own.
   *
   * @param inputs one grid for each channel, with one channel and the extent of {@code out}. A grid
   *     may be there several times, as when grey becomes colour.
   * @param out a grid of any number of channels
   */
  public static void merge(List<? extends Grid> inputs, Grid out) {
    Workspace.apply(ChannelMove.MERGE, List.copyOf(inputs), List.of(out));
  }
}
