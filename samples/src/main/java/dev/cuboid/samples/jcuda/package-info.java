/** Programs in the style of JCuda. Each checks its own result, and throws if that is wrong. */
@NullMarked
package dev.cuboid.samples.jcuda;

import org.jspecify.annotations.NullMarked;
