package dev.cuboid.emulator.internal;

import dev.cuboid.internal.natives.LibraryBundle;

/** Says that this module holds the emulator's library. */
public final class EmulatorBundle implements LibraryBundle {}
