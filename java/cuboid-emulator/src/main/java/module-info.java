/** A CUDA driver that runs on the CPU, for testing Cuboid programs with no GPU. */
module dev.cuboid.emulator {
  requires transitive dev.cuboid;

  exports dev.cuboid.emulator;
}
