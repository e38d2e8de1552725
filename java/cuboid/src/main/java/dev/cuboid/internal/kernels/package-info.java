/**
 * The kernels that ship in the jar. The build generates a class here for each file of
 * src/main/cuda, and puts the PTX beside it.
 */
@NullMarked
package dev.cuboid.internal.kernels;

import org.jspecify.annotations.NullMarked;
