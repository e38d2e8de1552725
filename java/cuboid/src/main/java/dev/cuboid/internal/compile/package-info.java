/** From source or an image to a module whose kernels are known, with a cache on disk. */
@NullMarked
package dev.cuboid.internal.compile;

import org.jspecify.annotations.NullMarked;
