/** Compiling and launching a kernel in a few lines, under JCuda's names. */
@NullMarked
package dev.cuboid.jcuda.utils;

import org.jspecify.annotations.NullMarked;
