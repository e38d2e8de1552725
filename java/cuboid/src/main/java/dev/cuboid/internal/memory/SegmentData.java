package dev.cuboid.internal.memory;

import dev.cuboid.Extent;
import dev.cuboid.internal.transfer.HostBox;
import dev.cuboid.internal.transfer.SegmentBox;

/** Host data in a {@code MemorySegment}: bytes in native order, of any type and any number. */
public record SegmentData(Object segment) implements HostData {
  /** Checks that the object is a segment, whose size suits an extent with some format. */
  public static SegmentData of(Object segment, Extent whole) {
    SegmentBox.requireSegment(segment);
    SegmentData data = new SegmentData(segment);
    if (!HostData.fitsSomeFormat(SegmentBox.bytesOf(segment), whole.elements())) {
      throw HostData.fitsNoFormat(data, whole);
    }
    return data;
  }

  @Override
  public HostBox box(Extent whole, Region region, Format format, boolean writes) {
    if (writes && SegmentBox.isReadOnly(segment)) {
      throw new IllegalArgumentException("cannot download into a read-only segment");
    }
    long needed = whole.elements() * format.bytes();
    if (SegmentBox.bytesOf(segment) != needed) {
      throw new IllegalArgumentException(
          "%s does not fit %s of %s (%d bytes)".formatted(this, whole, format, needed));
    }
    return new SegmentBox(segment, region.rowsIn(whole, format, 0));
  }

  @Override
  public String toString() {
    return "a segment of " + SegmentBox.bytesOf(segment) + " bytes";
  }
}
