package dev.cuboid.bricks;

import dev.cuboid.Grid;

/**
 * The work on one brick.
 *
 * @param <G> {@code Volume3D} or {@code Array2D}
 */
@FunctionalInterface
public interface BrickFunction<G extends Grid> {
  /** Queues the work on the brick's stream. It need not wait for it. */
  void apply(Brick<G> brick) throws Exception;
}
