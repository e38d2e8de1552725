/**
 * Typed calls of the CUDA driver, bound to a context. They throw where the driver returns a code,
 * and no layer above knows a driver constant or the offsets of a driver struct.
 */
@NullMarked
package dev.cuboid.internal.driver;

import org.jspecify.annotations.NullMarked;
