/** What a kernel takes, and how Java's values are laid out for it. */
@NullMarked
package dev.cuboid.internal.launch;

import org.jspecify.annotations.NullMarked;
