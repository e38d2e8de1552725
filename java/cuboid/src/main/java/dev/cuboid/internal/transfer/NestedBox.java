package dev.cuboid.internal.transfer;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.LongFunction;

/** A box in a volume that is kept as many arrays of one length, such as its rows or slices. */
public final class NestedBox extends HostBox {
  private final LongFunction<Object> parts;
  private final Class<?> primitive;
  private final int partLength;
  private final Rows rows;

  /** {@code rows} places the box as if the numbered parts lay end to end. */
  public NestedBox(LongFunction<Object> parts, Class<?> primitive, int partLength, Rows rows) {
    this.parts = parts;
    this.primitive = primitive;
    this.partLength = partLength;
    this.rows = rows.merged();
  }

  @Override
  protected void move(CopyDirection direction, long start, ByteBuffer staging) {
    Buffer elements = Buffers.view(staging, primitive);
    int shift = Integer.numberOfTrailingZeros(Buffers.bytesOf(primitive));
    rows.forEachRun(
        start,
        staging.capacity(),
        (position, stagingPosition, bytes) -> {
          long part = (position >> shift) / partLength;
          int index = (int) ((position >> shift) % partLength);
          int end = (stagingPosition + bytes) >> shift;
          for (int at = stagingPosition >> shift; at < end; part++, index = 0) {
            int count = Math.min(partLength - index, end - at);
            // The arrays were checked, but they are the user's, and this may run much later.
            Object array =
                Objects.requireNonNull(
                    parts.apply(part), "a row or slice was set to null before it was copied");
            direction.copy(Buffers.wrap(array), index, elements, at, count);
            at += count;
          }
        });
  }
}
