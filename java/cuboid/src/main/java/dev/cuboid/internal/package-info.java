/** What the other internal packages share. Not API. */
@NullMarked
package dev.cuboid.internal;

import org.jspecify.annotations.NullMarked;
