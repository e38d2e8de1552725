/**
 * 2D and 3D arrays on the GPU. Open a {@link dev.cuboid.Device}, then create {@link
 * dev.cuboid.Array2D} and {@link dev.cuboid.Volume3D} objects on it.
 */
@NullMarked
package dev.cuboid;

import org.jspecify.annotations.NullMarked;
