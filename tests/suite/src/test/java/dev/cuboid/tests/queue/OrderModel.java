package dev.cuboid.tests.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one thread's program must give if every call took effect at once, in the order of the
 * program. It follows the rules in the architecture page, with no threads, queues or driver.
 */
final class OrderModel {
  static final int DEFAULT_STREAM = 0;

  private final List<Failure> untold = new ArrayList<>();

  static final class Failure {
    final int stream;
    boolean isShown;
    boolean wasToldToReader;

    Failure(int stream) {
      this.stream = stream;
    }
  }

  /** A grid that has one value throughout. */
  static final class Cell {
    int value;
    Failure spoiledBy;
  }

  boolean hasFailures() {
    return !untold.isEmpty();
  }

  /** Work with no future always runs, but behind a failure its grids are suspect. */
  void run(int stream, Cell... cells) {
    spoil(failureOn(stream), cells);
  }

  /** Returns what the future of a copy fails with, or null if the copy is made. */
  Failure copy(int stream, Cell cell, boolean isDownload, boolean isBroken) {
    Failure obstacle = obstacle(stream, isDownload ? cell : null);
    Failure failure = obstacle;
    if (obstacle == null ? isBroken : obstacle.stream != stream) {
      failure = new Failure(stream);
      untold.add(failure);
    }
    spoil(failure, cell);
    return failure;
  }

  /** What a future for the work so far, or an event, finds ahead of it. */
  Failure obstacle(int stream, Cell read) {
    Failure found = failureOn(stream);
    for (Failure each : untold) {
      if (found == null && !each.isShown && (isOrdered(each, stream) || hasSpoiled(each, read))) {
        found = each;
      }
    }
    return found;
  }

  void waitForEvent(int waiting, int recording) {
    Failure ahead = obstacle(recording, null);
    if (ahead != null && ahead.stream != waiting) {
      untold.add(new Failure(waiting));
    }
  }

  /** Returns whether a blocking call throws. */
  boolean waitOn(int stream, Cell read) {
    boolean throwsOwn = untold.removeIf(each -> isOrdered(each, stream));
    return untold.stream().anyMatch(each -> hasSpoiled(each, read)) || throwsOwn;
  }

  private Failure failureOn(int stream) {
    return untold.stream().filter(each -> each.stream == stream).findFirst().orElse(null);
  }

  private static boolean isOrdered(Failure failure, int stream) {
    return failure.stream == stream || failure.stream == DEFAULT_STREAM || stream == DEFAULT_STREAM;
  }

  /** A reader of spoiled grids is told once. */
  private static boolean hasSpoiled(Failure failure, Cell read) {
    boolean has = read != null && failure.equals(read.spoiledBy) && !failure.wasToldToReader;
    failure.wasToldToReader |= has;
    return has;
  }

  /** Work that is behind no failure still passes one on from any of its grids to the others. */
  private void spoil(Failure ahead, Cell... cells) {
    Failure failure =
        ahead != null
            ? ahead
            : Stream.of(cells)
                .map(cell -> cell.spoiledBy)
                .filter(each -> untold.contains(each) && !each.isShown)
                .findFirst()
                .orElse(null);
    for (int i = 0; failure != null && i < cells.length; i++) {
      cells[i].spoiledBy = failure;
    }
  }
}
