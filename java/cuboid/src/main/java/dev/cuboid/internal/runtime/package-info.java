/** The calls of the runtime API that take more than forwarding to the driver. */
@NullMarked
package dev.cuboid.internal.runtime;

import org.jspecify.annotations.NullMarked;
