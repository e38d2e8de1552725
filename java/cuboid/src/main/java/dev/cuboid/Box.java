package dev.cuboid;

/** A region of an allocation: one end of a copy, and all that a {@link Grid} is. */
record Box(Memory memory, Region region) {

  static Box all(Memory memory) {
    return new Box(memory, Region.all(memory.shape().extent()));
  }

  Box part(int x, int y, int z, Extent size) {
    return new Box(memory, region.part(x, y, z, size));
  }

  Context context() {
    return memory.context();
  }

  Lifetime lifetime() {
    return memory.lifetime();
  }

  Storage storage() {
    return memory.storage();
  }

  Format format() {
    return memory.shape().format();
  }

  Extent extent() {
    return region.extent();
  }

  long rowBytes() {
    return (long) extent().width() * format().bytes();
  }

  /** Of the first element, in linear memory. */
  long address() {
    return memory.base()
        + (long) region.x() * format().bytes()
        + region.y() * memory.pitch()
        + region.z() * memory.slicePitch();
  }

  /** Whether, in linear memory, one pitch leads from each row to the next across slices too. */
  boolean hasEvenRows() {
    return extent().depth() == 1 || extent().height() == memory.rowsPerSlice();
  }

  boolean isOneRow() {
    return extent().height() == 1 && extent().depth() == 1;
  }

  /** Whether the elements lie in linear memory with no gap. */
  boolean isDense() {
    return !storage().isArray() && (isOneRow() || (hasEvenRows() && rowBytes() == memory.pitch()));
  }

  /** Whether the two may share bytes. Wrapped memory can alias any other. */
  boolean mayOverlap(Box other) {
    if (storage().isArray() || other.storage().isArray() || memory.equals(other.memory)) {
      return memory.base() == other.memory.base() && region.intersects(other.region);
    }
    return address() < other.endAddress() && other.address() < endAddress();
  }

  private long endAddress() {
    return address()
        + (extent().depth() - 1) * memory.slicePitch()
        + (extent().height() - 1) * memory.pitch()
        + rowBytes();
  }
}
