package dev.cuboid.bricks;

import dev.cuboid.Grid;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One input's reader for the length of a run, which refuses to mix two versions of the input. */
final class OpenInput implements Closeable {
  private final BrickReader reader;

  /** Null if the input is not watched. */
  private @Nullable String firstVersion;

  OpenInput(BrickStore store) throws IOException {
    reader = store.newReader();
  }

  /** Makes every later read fail if the input is no longer as it is now. */
  void watch() throws IOException {
    firstVersion = reader.version();
  }

  void read(Grid target, long x, long y, long z) throws IOException {
    reader.read(target, x, y, z);
    if (firstVersion != null) {
      String version = reader.version();
      if (!version.equals(firstVersion)) {
        throw new IOException(
            ("an input changed during the run: it was %s, and is now %s. If the run's own output"
                    + " writes there, say so in that store's overwrites")
                .formatted(firstVersion, version));
      }
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
