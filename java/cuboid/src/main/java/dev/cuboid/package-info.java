/** 2D and 3D arrays on the GPU. */
@NullMarked
package dev.cuboid;

import org.jspecify.annotations.NullMarked;
