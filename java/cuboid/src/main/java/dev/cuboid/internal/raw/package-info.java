/** What the generated methods of the raw layer use to check their arguments and lay them out. */
@NullMarked
package dev.cuboid.internal.raw;

import org.jspecify.annotations.NullMarked;
