/** Small programs on the object API. */
@NullMarked
package dev.cuboid.samples;

import org.jspecify.annotations.NullMarked;
