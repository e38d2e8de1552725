/** Loaded programs, their kernels and textures, and how Java values become kernel arguments. */
@NullMarked
package dev.cuboid.internal.launch;

import org.jspecify.annotations.NullMarked;
