/** Lets libraries built on JCuda work on the memory and streams of Cuboid. */
@NullMarked
package dev.cuboid.bridge;

import org.jspecify.annotations.NullMarked;
