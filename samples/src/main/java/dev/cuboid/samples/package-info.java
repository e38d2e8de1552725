/** The command that {@code ./dev blur} runs, and what it shares with the demo. */
@NullMarked
package dev.cuboid.samples;

import org.jspecify.annotations.NullMarked;
