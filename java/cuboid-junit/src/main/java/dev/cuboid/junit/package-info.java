/** JUnit support for programs that use Cuboid. See {@link dev.cuboid.junit.CuboidTest}. */
@NullMarked
package dev.cuboid.junit;

import org.jspecify.annotations.NullMarked;
