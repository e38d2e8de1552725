package dev.cuboid.ops;

/** How {@link Ops#resample} finds the value at a position between elements. */
public enum Interpolation {
  /** The nearest element, and the higher one in a tie. SciPy's order 0. */
  NEAREST,
  /** Bilinear in 2D and trilinear in 3D. SciPy's order 1. */
  LINEAR
}
