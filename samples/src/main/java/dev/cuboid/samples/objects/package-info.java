/** Small programs on the object API. Each checks its own result, and throws if that is wrong. */
@NullMarked
package dev.cuboid.samples.objects;

import org.jspecify.annotations.NullMarked;
