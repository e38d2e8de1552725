/** The Java half of the transfer engine, which reads and writes the users' arrays. Not API. */
@NullMarked
package dev.cuboid.internal.transfer;

import org.jspecify.annotations.NullMarked;
