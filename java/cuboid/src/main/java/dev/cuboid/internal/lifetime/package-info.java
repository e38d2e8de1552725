/**
 * When the things that the driver made are freed: counted uses, deferred closing, and leak reports.
 * {@link dev.cuboid.internal.lifetime.Lifetime} explains the design.
 */
@NullMarked
package dev.cuboid.internal.lifetime;

import org.jspecify.annotations.NullMarked;
