package dev.cuboid.samples;

import dev.cuboid.bricks.Bricks;

/** Shows a run's progress on one line of the terminal. */
final class ProgressBar implements Bricks.ProgressListener {
  private static final int WIDTH = 40;

  private int shown = -1;

  @Override
  public void onProgress(long bricksDone, long bricksInAll) {
    int filled = (int) (WIDTH * bricksDone / bricksInAll);
    if (filled > shown) {
      shown = filled;
      System.out.printf(
          "\r[%s%s] %d of %d bricks%s",
          "#".repeat(filled),
          " ".repeat(WIDTH - filled),
          bricksDone,
          bricksInAll,
          bricksDone == bricksInAll ? System.lineSeparator() : "");
      System.out.flush();
    }
  }
}
