/** NVIDIA's run-time compiler and its headers, for Linux on x86-64. */
@SuppressWarnings("module") // The platform's name ends in digits.
module dev.cuboid.nvrtc.linux.x86_64 {
  requires dev.cuboid;

  provides dev.cuboid.internal.natives.LibraryBundle with
      dev.cuboid.nvrtc.linux.x86_64.LinuxX64Bundle;
}
