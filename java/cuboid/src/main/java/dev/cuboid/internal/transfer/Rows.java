package dev.cuboid.internal.transfer;

/**
 * Where the rows of a box lie in something addressed by byte: {@code depth} slices of {@code
 * height} rows of {@code width} bytes.
 */
public record Rows(long offset, long pitch, long slicePitch, long width, long height, long depth) {

  /** Receives a gapless run: its place, its place in the staging memory, and its length. */
  @FunctionalInterface
  public interface Run {
    void move(long position, int stagingPosition, int bytes);
  }

  /** The same bytes in the same order, as the fewest and longest rows. */
  public Rows merged() {
    if (height > 1 && pitch != width) {
      return this;
    }
    long sliceBytes = width * height;
    return depth > 1 && slicePitch != sliceBytes
        ? new Rows(offset, slicePitch, 0, sliceBytes, depth, 1)
        : new Rows(offset, 0, 0, sliceBytes * depth, 1, 1);
  }

  /** Visits the runs that make up {@code bytes} bytes of the dense order, from {@code start} on. */
  public void forEachRun(long start, int bytes, Run run) {
    long x = start % width;
    long y = start / width % height;
    long z = start / width / height;
    for (int done = 0; done < bytes; ) {
      int length = (int) Math.min(width - x, bytes - done);
      run.move(offset + x + y * pitch + z * slicePitch, done, length);
      done += length;
      x = 0;
      if (++y == height) {
        y = 0;
        z++;
      }
    }
  }

  Rows movedBy(long bytes) {
    return new Rows(offset + bytes, pitch, slicePitch, width, height, depth);
  }

  boolean isAlignedTo(int bytes) {
    return ((offset | pitch | slicePitch | width) & (bytes - 1)) == 0;
  }

  void checkWithin(long capacity) {
    if (width == 0 || height == 0 || depth == 0) {
      return;
    }
    long end = (offset | pitch | slicePitch | width | height | depth) < 0 ? -1 : end();
    if (end < 0 || end > capacity) {
      throw new IndexOutOfBoundsException(
          ("%d bytes x %d rows x %d slices at offset %d, with pitch %d and slice pitch %d,"
                  + " do not fit %d bytes")
              .formatted(width, height, depth, offset, pitch, slicePitch, capacity));
    }
  }

  /** The position after the last byte, or -1 if that overflows. */
  private long end() {
    try {
      long lastSlice = Math.multiplyExact(depth - 1, slicePitch);
      long lastRow = Math.addExact(lastSlice, Math.multiplyExact(height - 1, pitch));
      return Math.addExact(Math.addExact(offset, lastRow), width);
    } catch (ArithmeticException overflow) {
      return -1;
    }
  }
}
