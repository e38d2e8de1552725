package dev.cuboid;

/**
 * One allocation, which an object shares with its views.
 *
 * @param base the address, or the handle of a CUDA array
 * @param pitch the bytes from one row to the next; 0 for a CUDA array
 * @param rowsPerSlice the rows from one slice to the next
 */
record Memory(
    Context context, Lifetime lifetime, Shape shape, long base, long pitch, long rowsPerSlice) {

  Storage storage() {
    return shape.storage();
  }

  long slicePitch() {
    return pitch * rowsPerSlice;
  }
}
