package dev.cuboid.bricks;

import dev.cuboid.Grid;

/**
 * The work on one brick, with a result of its own.
 *
 * @param <G> {@code Volume3D} or {@code Array2D}
 * @param <R> the result, such as a sum or a histogram
 */
@FunctionalInterface
public interface BrickReduction<G extends Grid, R> {
  /** Returns this brick's share of the result, not null. It may set the brick's output too. */
  R apply(Brick<G> brick) throws Exception;
}
