/**
 * Volumes and images larger than the GPU, worked on in bricks that share a border. Start at {@link
 * dev.cuboid.bricks.Bricks}.
 */
@NullMarked
package dev.cuboid.bricks;

import org.jspecify.annotations.NullMarked;
