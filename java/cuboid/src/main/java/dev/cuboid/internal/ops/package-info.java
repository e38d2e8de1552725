/**
 * The kit that the built-in operations are made with. docs/adding-an-operation.md shows its use.
 */
@NullMarked
package dev.cuboid.internal.ops;

import org.jspecify.annotations.NullMarked;
