/** A CUDA driver that runs on the CPU, for testing Cuboid programs with no GPU. */
module dev.cuboid.emulator {
  requires transitive dev.cuboid;
  requires static org.jspecify;

  exports dev.cuboid.emulator;

  provides dev.cuboid.internal.natives.LibraryBundle with
      dev.cuboid.emulator.internal.EmulatorBundle;
}
