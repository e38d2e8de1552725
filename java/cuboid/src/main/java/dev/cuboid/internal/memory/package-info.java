/** Allocation, the cache of temporaries, and the copies and fills of boxes. */
@NullMarked
package dev.cuboid.internal.memory;

import org.jspecify.annotations.NullMarked;
