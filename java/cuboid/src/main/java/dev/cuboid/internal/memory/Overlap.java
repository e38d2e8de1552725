package dev.cuboid.internal.memory;

/** Decides exactly whether two boxes share a byte. */
final class Overlap {
  private Overlap() {}

  static boolean between(Box first, Box second) {
    Allocation one = first.memory();
    Allocation other = second.memory();
    if (first.isArray() || second.isArray()) {
      return first.isArray() == second.isArray()
          && one.base() == other.base()
          && first.region().intersects(second.region());
    } else if (first.address() >= endOf(second) || second.address() >= endOf(first)) {
      return false;
    } else if (one.lifetime().equals(other.lifetime())) {
      return first.region().intersects(second.region());
    }
    // Only wrapped memory gets here. It can alias any other, with pitches of its own.
    return first.rows() < second.rows() ? anyRowMeets(first, second) : anyRowMeets(second, first);
  }

  private static boolean anyRowMeets(Box rows, Box other) {
    for (int z = 0; z < rows.extent().depth(); z++) {
      for (int y = 0; y < rows.extent().height(); y++) {
        long start = rows.address() + y * rows.memory().pitch() + z * rows.memory().slicePitch();
        if (firstByteFrom(start, other) < start + rows.rowBytes()) {
          return true;
        }
      }
    }
    return false;
  }

  /** The lowest address of a box that is not below the one given, or the greatest long. */
  private static long firstByteFrom(long address, Box box) {
    long pitch = box.memory().pitch();
    long slicePitch = box.memory().slicePitch();
    long offset = Math.max(address - box.address(), 0);
    long z = offset / slicePitch;
    long y = offset % slicePitch / pitch;
    long x = offset % pitch;
    if (x >= box.rowBytes()) {
      x = 0;
      y++;
    }
    if (y >= box.extent().height()) {
      x = 0;
      y = 0;
      z++;
    }
    return z >= box.extent().depth()
        ? Long.MAX_VALUE
        : box.address() + x + y * pitch + z * slicePitch;
  }

  private static long endOf(Box box) {
    return box.address()
        + (box.extent().depth() - 1) * box.memory().slicePitch()
        + (box.extent().height() - 1) * box.memory().pitch()
        + box.rowBytes();
  }
}
