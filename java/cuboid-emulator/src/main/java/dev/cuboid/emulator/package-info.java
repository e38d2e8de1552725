/** Lets a test adjust and observe the emulator, the CUDA driver that runs on the CPU. */
@NullMarked
package dev.cuboid.emulator;

import org.jspecify.annotations.NullMarked;
