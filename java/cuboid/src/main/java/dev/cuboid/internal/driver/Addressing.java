package dev.cuboid.internal.driver;

/** What a texture gives outside its grid. {@code Sampling.AddressMode} explains each. */
public enum Addressing {
  CLAMP,
  BORDER,
  WRAP,
  MIRROR
}
