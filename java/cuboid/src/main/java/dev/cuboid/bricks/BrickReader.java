package dev.cuboid.bricks;

import dev.cuboid.Grid;
import java.io.Closeable;
import java.io.IOException;

/**
 * Gives one run its input from a {@link BrickStore}, on several threads at once. It is always
 * closed, before the output is committed.
 */
// Nested in BrickStore as Reader, it would hide java.io.Reader in every store that users write.
@FunctionalInterface
public interface BrickReader extends Closeable {
  /** Sets a grid from the box of its extent that starts at a position. */
  void read(Grid target, long x, long y, long z) throws IOException;

  /**
   * Returns a text that changes whenever the data behind this reader does, such as a file's name
   * and time of modification. A run asks after each read, and fails if it has changed. By default
   * it is empty.
   */
  default String version() throws IOException {
    return "";
  }

  /** Frees resources. Does nothing by default. */
  @Override
  default void close() throws IOException {}
}
