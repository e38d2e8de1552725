package dev.cuboid;

import java.util.Objects;

/** What to allocate. A volume of depth 1 is still 3D, which matters to a CUDA array's textures. */
record Shape(Extent extent, int dimensions, Format format, Storage storage) {
  Shape {
    Objects.requireNonNull(extent, "extent");
    Objects.requireNonNull(storage, "storage");
  }

  boolean is3D() {
    return dimensions == 3;
  }

  long rowBytes() {
    return (long) extent.width() * format.bytes();
  }

  long rows() {
    return (long) extent.height() * extent.depth();
  }

  /** Without padding. */
  long bytes() {
    return extent.elements() * format.bytes();
  }

  @Override
  public String toString() {
    if (dimensions == 1) {
      return "DeviceBuffer %d of %s (%s)".formatted(extent.width(), format, storage);
    }
    return "%s %s of %s (%s)".formatted(is3D() ? "Volume3D" : "Array2D", extent, format, storage);
  }
}
