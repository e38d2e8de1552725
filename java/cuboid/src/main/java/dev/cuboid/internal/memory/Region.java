package dev.cuboid.internal.memory;

import dev.cuboid.Extent;
import dev.cuboid.internal.transfer.Rows;

/** A box of elements, placed in the whole that it is a part of. */
public record Region(int x, int y, int z, Extent extent) {

  public static Region all(Extent extent) {
    return new Region(0, 0, 0, extent);
  }

  /** The part of this region that starts at a position counted from its own origin. */
  public Region part(int dx, int dy, int dz, Extent size) {
    if (!fits(dx, size.width(), extent.width())
        || !fits(dy, size.height(), extent.height())
        || !fits(dz, size.depth(), extent.depth())) {
      String origin = dx + ", " + dy + (dz == 0 && extent.depth() == 1 ? "" : ", " + dz);
      String what = size.elements() == 1 ? "(" + origin + ")" : size + " at (" + origin + ")";
      throw new IndexOutOfBoundsException(what + " is not inside " + extent);
    }
    return new Region(x + dx, y + dy, z + dz, size);
  }

  private static boolean fits(int start, int length, int limit) {
    return start >= 0 && start <= limit - length;
  }

  boolean intersects(Region other) {
    return meet(x, extent.width(), other.x, other.extent.width())
        && meet(y, extent.height(), other.y, other.extent.height())
        && meet(z, extent.depth(), other.z, other.extent.depth());
  }

  private static boolean meet(int start, int length, int otherStart, int otherLength) {
    return start < otherStart + otherLength && otherStart < start + length;
  }

  /** Where this region's rows lie in a dense whole that starts at byte {@code offset}. */
  public Rows rowsIn(Extent whole, Format format, long offset) {
    long pitch = (long) whole.width() * format.bytes();
    long slicePitch = pitch * whole.height();
    return new Rows(
        offset + (long) x * format.bytes() + y * pitch + z * slicePitch,
        pitch,
        slicePitch,
        (long) extent.width() * format.bytes(),
        extent.height(),
        extent.depth());
  }
}
