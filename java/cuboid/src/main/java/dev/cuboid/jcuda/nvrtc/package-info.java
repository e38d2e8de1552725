/** NVRTC, under JCuda's names. Start at {@link dev.cuboid.jcuda.nvrtc.JNvrtc}. */
@NullMarked
package dev.cuboid.jcuda.nvrtc;

import org.jspecify.annotations.NullMarked;
