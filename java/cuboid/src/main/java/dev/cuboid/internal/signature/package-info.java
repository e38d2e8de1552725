/** What is known of the parameters of a kernel. */
@NullMarked
package dev.cuboid.internal.signature;

import org.jspecify.annotations.NullMarked;
