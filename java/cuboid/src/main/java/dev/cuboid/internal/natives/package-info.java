/** The native library and its entry points. Not API. */
@NullMarked
package dev.cuboid.internal.natives;

import org.jspecify.annotations.NullMarked;
