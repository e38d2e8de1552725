/** The runtime API, under JCuda's names. Start at {@link dev.cuboid.jcuda.runtime.JCuda}. */
@NullMarked
package dev.cuboid.jcuda.runtime;

import org.jspecify.annotations.NullMarked;
