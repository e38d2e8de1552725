/** The tour that {@code ./dev demo} runs. */
@NullMarked
package dev.cuboid.samples.demo;

import org.jspecify.annotations.NullMarked;
