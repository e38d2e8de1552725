/**
 * What the raw layer's pointers, handles and structs are made of. It knows none of their classes.
 */
@NullMarked
package dev.cuboid.internal.pointer;

import org.jspecify.annotations.NullMarked;
