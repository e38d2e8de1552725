package dev.cuboid;

import dev.cuboid.internal.transfer.Buffers;
import dev.cuboid.internal.transfer.HostBox;
import dev.cuboid.internal.transfer.Rows;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/** A user's data for a whole extent. Its format is that of the grid which it is copied with. */
interface HostData {

  /** Checks the data against a format, and returns the host side of a copy of one region. */
  HostBox box(Extent whole, Region region, Format format, boolean writes);

  /** Throws unless {@code found} is the Java type that holds the format's values. */
  static void checkType(String data, Class<?> found, Format format) {
    Class<?> needed = format.type().javaType();
    if (!found.equals(needed)) {
      throw new IllegalArgumentException(
          "%s cannot hold %s, whose values move as %s%s"
              .formatted(data, format, needed, Format.CONVERSION_HINT));
    }
  }

  /** Whether a length gives each of some elements a power of two of values, up to a limit. */
  static boolean divides(long length, long elements, int most) {
    long each = length / elements;
    return length % elements == 0 && Long.bitCount(each) == 1 && each <= most;
  }

  /**
   * One array or buffer, from its position to its limit.
   *
   * @param isArray whether the user gave an array. A {@code ByteBuffer} may hold any type.
   * @param exact whether data beyond the extent is an error
   */
  record Flat(Buffer values, boolean isArray, boolean exact) implements HostData {

    static Flat of(Object array) {
      return new Flat(Buffers.wrap(array), true, true);
    }

    static Flat of(Object array, int offset) {
      Buffer values = Buffers.wrap(array);
      if (offset < 0 || offset > values.capacity()) {
        throw new IndexOutOfBoundsException(
            "offset %d is outside %s[%d]"
                .formatted(offset, Buffers.elementType(values), values.capacity()));
      }
      return new Flat(values.position(offset), true, false);
    }

    static Flat ofBuffer(Buffer buffer) {
      // A duplicate of a ByteBuffer forgets the byte order.
      Buffer copy =
          buffer instanceof ByteBuffer bytes
              ? bytes.duplicate().order(bytes.order())
              : buffer.duplicate();
      return new Flat(copy, false, true);
    }

    boolean holdsAnyType() {
      return !isArray && values instanceof ByteBuffer;
    }

    @Override
    public HostBox box(Extent whole, Region region, Format format, boolean writes) {
      if (writes && values.isReadOnly()) {
        throw new IllegalArgumentException("cannot download into a read-only buffer");
      }
      Buffer typed = values;
      if (holdsAnyType()) {
        typed = Buffers.view((ByteBuffer) values, format.type().javaType());
      } else if (!Buffers.elementType(values).equals(format.type().javaType())) {
        checkType(toString(), Buffers.elementType(values), format);
      }
      checkLength(whole, format);
      Rows rows = region.rowsIn(whole, format, (long) typed.position() * format.type().bytes());
      return HostBox.of(typed, rows);
    }

    private void checkLength(Extent whole, Format format) {
      long needed = whole.elements() * format.bytes();
      long present = (long) values.remaining() * Buffers.elementBytes(values);
      if (exact ? present != needed : present < needed) {
        String size = whole.elements() + " elements";
        if (format.channels() > 1) {
          size += " of " + format.channels() + " channels";
        }
        if (Buffers.elementBytes(values) != format.type().bytes()) {
          size += ", " + needed + " bytes";
        }
        String message = "%s does not fit %s (%s)".formatted(this, whole, size);
        throw exact
            ? new IllegalArgumentException(message)
            : new IndexOutOfBoundsException(message);
      }
    }

    @Override
    public String toString() {
      Class<?> type = Buffers.elementType(values);
      if (!isArray) {
        return "a %s buffer with %d remaining".formatted(type, values.remaining());
      }
      String offset = exact ? "" : " from offset " + values.position();
      return type + "[" + values.capacity() + "]" + offset;
    }
  }
}
