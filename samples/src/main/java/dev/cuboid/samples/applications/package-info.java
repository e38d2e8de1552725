/**
 * Small but whole jobs. Each compares its result with one known from elsewhere, and throws if they
 * differ.
 */
@NullMarked
package dev.cuboid.samples.applications;

import org.jspecify.annotations.NullMarked;
