package dev.cuboid.internal.pointer;

import dev.cuboid.internal.natives.NativeLibrary;
import dev.cuboid.internal.natives.NativeMemory;
import dev.cuboid.internal.transfer.Buffers;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a pointer or handle points: a native value or known memory, plus a byte offset. */
public final class Target {
  public static final Target NULL = at(0);

  private final long base;
  private final long offset;
  private final @Nullable KnownMemory memory;

  /** For a function's handle. Kept here so that it is dropped when the handle changes. */
  public volatile int @Nullable [] parameterSizes;

  private Target(long base, long offset, @Nullable KnownMemory memory) {
    this.base = base;
    this.offset = offset;
    this.memory = memory;
  }

  /** A handle's value, or an address with nothing known about it. */
  public static Target at(long value) {
    return new Target(value, 0, null);
  }

  public static Target of(long address, NativeBlock block) {
    return new Target(address, 0, block);
  }

  public static Target ofArray(Object primitiveArray) {
    return new Target(0, 0, HeapArray.of(primitiveArray));
  }

  public static Target of(PointerTable table) {
    return new Target(0, 0, table);
  }

  public static Target of(@Nullable Buffer buffer) {
    if (buffer == null || !(buffer.isDirect() || buffer.hasArray())) {
      throw new IllegalArgumentException(
          "a pointer needs a direct buffer or one with an accessible array, not " + buffer);
    }
    if (buffer.hasArray()) {
      return ofArray(buffer.array());
    }
    NativeLibrary.loadWithoutDriver();
    long size = (long) buffer.capacity() * Buffers.elementBytes(buffer);
    return of(NativeMemory.address(buffer), new NativeBlock(size, buffer));
  }

  public Target plus(long bytes) {
    return new Target(base, offset + bytes, memory);
  }

  public long base() {
    return base;
  }

  public long offset() {
    return offset;
  }

  public @Nullable KnownMemory memory() {
    return memory;
  }

  /** Whether the memory is Java's to move, so that the driver must never see its address. */
  public boolean isOnHeap() {
    return memory != null && !(memory instanceof NativeBlock);
  }

  public long address() {
    if (isOnHeap()) {
      throw new IllegalArgumentException(
          "a pointer into the Java heap has no fixed address: " + this);
    }
    return base + offset;
  }

  /** The bytes from here to the end of known memory: none if this is outside it. */
  public long remaining() {
    return memory == null || offset < 0 ? 0 : Math.max(0, memory.size() - offset);
  }

  public boolean isFreed() {
    return memory instanceof NativeBlock block && block.isFreed();
  }

  public boolean hasRoomFor(long bytes) {
    return memory == null || (offset >= 0 && bytes >= 0 && bytes <= memory.size() - offset);
  }

  /** Words the lack of {@linkplain #hasRoomFor room}. */
  public String shortfall(long bytes) {
    long size = Objects.requireNonNull(memory).size();
    return "needs " + bytes + " bytes at offset " + offset + ", but its memory has " + size;
  }

  /** The bytes from here, or null if the memory is not of a kind that a ByteBuffer can show. */
  public @Nullable ByteBuffer view(long bytes) {
    if (!hasRoomFor(bytes)) {
      throw new IllegalArgumentException("the view " + shortfall(bytes));
    }
    ByteBuffer whole;
    if (memory instanceof HeapArray heap && heap.array() instanceof byte[] array) {
      whole = ByteBuffer.wrap(array);
    } else if (memory instanceof NativeBlock block && block.owner() instanceof ByteBuffer owner) {
      whole = owner.duplicate().clear();
    } else if (memory instanceof NativeBlock block && block.owner() == null) {
      return viewOfAllocation(bytes);
    } else {
      return null;
    }
    return whole.slice((int) offset, (int) bytes).order(ByteOrder.nativeOrder());
  }

  private ByteBuffer viewOfAllocation(long bytes) {
    if (isFreed()) {
      throw new IllegalStateException("the pointer's memory has been freed");
    }
    if (bytes > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a ByteBuffer cannot hold " + bytes + " bytes; use getByteBuffer(offset, size)");
    }
    return NativeMemory.wrap(address(), (int) bytes);
  }

  public boolean isSamePlace(Target other) {
    return base + offset == other.base + other.offset
        && Objects.equals(heapObject(), other.heapObject());
  }

  public int placeHash() {
    return 31 * Long.hashCode(base + offset) + Objects.hashCode(heapObject());
  }

  private @Nullable Object heapObject() {
    if (memory instanceof HeapArray heap) {
      return heap.array();
    }
    return memory instanceof PointerTable table ? table.elements() : null;
  }

  @Override
  public String toString() {
    String place = "nativePointer=0x" + Long.toHexString(base);
    Object array = heapObject();
    if (array != null) {
      place = array.getClass().getComponentType().getSimpleName();
      place += "[" + Array.getLength(array) + "]";
    }
    return offset == 0 ? place : place + ",byteOffset=" + offset;
  }
}
