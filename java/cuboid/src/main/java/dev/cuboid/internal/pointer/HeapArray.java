package dev.cuboid.internal.pointer;

import dev.cuboid.internal.transfer.Buffers;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** A Java array of primitives, seen as bytes in native order. */
public record HeapArray(Object array, int elementSize, int length) implements KnownMemory {
  public static HeapArray of(Object array) {
    Class<?> element =
        Objects.requireNonNull(array, "the array is null").getClass().getComponentType();
    return new HeapArray(array, Buffers.bytesOf(element), Array.getLength(array));
  }

  @Override
  public long size() {
    return (long) length * elementSize;
  }

  /** Fills all of {@code bytes}, which is in native order, from the array at a byte offset. */
  public void read(long offset, ByteBuffer bytes) {
    if (coversWholeElements(offset, bytes)) {
      exchange(offset, bytes, false);
    } else {
      bytes.put(0, elementsAround(offset, bytes), (int) (offset % elementSize), bytes.limit());
    }
  }

  /** The reverse of {@link #read}. */
  public void write(long offset, ByteBuffer bytes) {
    ByteBuffer whole = bytes;
    if (!coversWholeElements(offset, bytes)) {
      whole = elementsAround(offset, bytes);
      whole.put((int) (offset % elementSize), bytes, 0, bytes.limit());
    }
    exchange(offset, whole, true);
  }

  private boolean coversWholeElements(long offset, ByteBuffer bytes) {
    return ((offset | bytes.limit()) & (elementSize - 1)) == 0;
  }

  private ByteBuffer elementsAround(long offset, ByteBuffer bytes) {
    int size = ((int) (offset % elementSize) + bytes.limit() + elementSize - 1) & -elementSize;
    ByteBuffer whole = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    exchange(offset, whole, false);
    return whole;
  }

  private void exchange(long offset, ByteBuffer bytes, boolean intoArray) {
    Buffer mine = Buffers.wrap(array);
    Buffer theirs = Buffers.view(bytes, array.getClass().getComponentType());
    int first = (int) (offset >> Integer.numberOfTrailingZeros(elementSize));
    if (intoArray) {
      Buffers.copy(theirs, 0, mine, first, theirs.limit());
    } else {
      Buffers.copy(mine, first, theirs, 0, theirs.limit());
    }
  }
}
