/** Finds NVRTC, and compiles CUDA C++ with it. */
@NullMarked
package dev.cuboid.internal.nvrtc;

import org.jspecify.annotations.NullMarked;
