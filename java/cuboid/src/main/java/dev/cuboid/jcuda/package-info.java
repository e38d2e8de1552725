/**
 * Pointers and the other types that the raw layer's APIs share, under JCuda's names. A JCuda
 * program ports by prefixing its {@code jcuda.} imports with {@code dev.cuboid.}.
 */
@NullMarked
package dev.cuboid.jcuda;

import org.jspecify.annotations.NullMarked;
