package dev.cuboid.internal.natives;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Off-heap memory for the structs, strings and out-parameters of a native call.
 *
 * <pre>{@code
 * try (Scratch scratch = Scratch.open()) {
 *   long count = scratch.allocate(Integer.BYTES);
 *   check(Cu.cuDeviceGetCount(count));
 *   return scratch.getInt(count);
 * }
 * }</pre>
 *
 * <p>Instances come from a small shared pool, not from thread locals, so a million virtual threads
 * retain no more memory than a few platform threads. Close each one exactly once. Reads and writes
 * take absolute addresses, and throw if the address is not this instance's.
 */
public final class Scratch implements AutoCloseable {
  private static final int POOLED_BYTES = 16 * 1024;
  private static final int MAX_ALLOCATION = Integer.MAX_VALUE - 1024;
  private static final int DEFAULT_ALIGNMENT = 16;
  private static final int SLOTS = 64;
  private static final int PROBES = 8;

  /** References from one slot to the next, so that each has a cache line to itself. */
  private static final int SLOT_SPACING = 16;

  private static final AtomicReferenceArray<Scratch> POOL =
      new AtomicReferenceArray<>(SLOTS * SLOT_SPACING);

  private final Block pooled = Block.allocate(POOLED_BYTES);
  private final List<Block> others = new ArrayList<>();
  private Block current = pooled;
  private long top = pooled.address;

  private Scratch() {}

  /** Borrows an empty instance. The native library must be loaded. */
  public static Scratch open() {
    for (int probe = 0; probe < PROBES; probe++) {
      int slot = slot(probe);
      Scratch idle = POOL.getPlain(slot);
      if (idle != null && POOL.compareAndSet(slot, idle, null)) {
        return idle;
      }
    }
    return new Scratch();
  }

  @Override
  public void close() {
    others.clear();
    current = pooled;
    top = pooled.address;
    for (int probe = 0; probe < PROBES; probe++) {
      int slot = slot(probe);
      if (POOL.getPlain(slot) == null) {
        // Losing a race here only leaves an idle instance to the collector.
        POOL.setRelease(slot, this);
        return;
      }
    }
  }

  private static int slot(int probe) {
    return ((Thread.currentThread().hashCode() + probe) & (SLOTS - 1)) * SLOT_SPACING;
  }

  /** Returns the address of zeroed memory, aligned to 16 bytes. */
  public long allocate(long bytes) {
    return allocate(bytes, DEFAULT_ALIGNMENT);
  }

  /** Returns the address of zeroed memory. The alignment is a power of two, at most 256. */
  public long allocate(long bytes, int alignment) {
    if (bytes < 0 || bytes > MAX_ALLOCATION) {
      throw new IllegalArgumentException(
          "an argument of " + bytes + " bytes is outside the limits of 0 and " + MAX_ALLOCATION);
    }
    int rounded = (int) alignUp(Math.max(bytes, 1), DEFAULT_ALIGNMENT);
    long address = alignUp(top, alignment);
    if (address + rounded > current.end) {
      current = Block.allocate(Math.max(rounded + alignment, POOLED_BYTES));
      others.add(current);
      address = alignUp(current.address, alignment);
    }
    top = address + rounded;
    if (current == pooled) {
      int start = pooled.index(address);
      for (int index = start; index < start + rounded; index += Long.BYTES) {
        pooled.bytes.putLong(index, 0);
      }
    }
    return address;
  }

  private static long alignUp(long value, int alignment) {
    return (value + alignment - 1) & -alignment;
  }

  /** Copies bytes in, with a zero byte after them, and returns their address. */
  public long bytes(byte[] content) {
    long address = allocate(content.length + 1L);
    buffer(address, content.length).put(content);
    return address;
  }

  /** Copies text in as a C string in UTF-8, and returns its address. */
  public long string(String text) {
    return bytes(text.getBytes(UTF_8));
  }

  /** Builds a {@code const char*[]} and returns its address. */
  public long strings(String... texts) {
    long array = allocate((long) texts.length * Long.BYTES);
    for (int i = 0; i < texts.length; i++) {
      putLong(array + (long) i * Long.BYTES, string(texts[i]));
    }
    return array;
  }

  /** Decodes the C string at any non-null native address, in a scratch or not. */
  public static String readString(long address) {
    return decode(NativeMemory.wrap(address, Integer.MAX_VALUE));
  }

  /** Decodes a C string in this scratch that ends with a zero byte or after {@code limit} bytes. */
  public String getString(long address, int limit) {
    return decode(buffer(address, limit));
  }

  /** Decodes up to the first zero byte, or else the limit. Uses the buffer up. */
  public static String decode(ByteBuffer bytes) {
    int length = 0;
    while (length < bytes.limit() && bytes.get(length) != 0) {
      length++;
    }
    return UTF_8.decode(bytes.limit(length)).toString();
  }

  /** A view for bulk access, in native order. It must not be used after {@link #close}. */
  public ByteBuffer buffer(long address, int bytes) {
    Block block = blockAt(address);
    return block.bytes.slice(block.index(address), bytes).order(ByteOrder.nativeOrder());
  }

  /** Lets the accessors reach memory that the driver owns, until {@link #close}. */
  public void include(long address, int bytes) {
    others.add(new Block(NativeMemory.wrap(address, bytes), address));
  }

  public byte getByte(long address) {
    Block block = blockAt(address);
    return block.bytes.get(block.index(address));
  }

  public void putByte(long address, byte value) {
    Block block = blockAt(address);
    block.bytes.put(block.index(address), value);
  }

  public short getShort(long address) {
    Block block = blockAt(address);
    return block.bytes.getShort(block.index(address));
  }

  public void putShort(long address, short value) {
    Block block = blockAt(address);
    block.bytes.putShort(block.index(address), value);
  }

  public int getInt(long address) {
    Block block = blockAt(address);
    return block.bytes.getInt(block.index(address));
  }

  public void putInt(long address, int value) {
    Block block = blockAt(address);
    block.bytes.putInt(block.index(address), value);
  }

  public long getLong(long address) {
    Block block = blockAt(address);
    return block.bytes.getLong(block.index(address));
  }

  public void putLong(long address, long value) {
    Block block = blockAt(address);
    block.bytes.putLong(block.index(address), value);
  }

  public float getFloat(long address) {
    Block block = blockAt(address);
    return block.bytes.getFloat(block.index(address));
  }

  public void putFloat(long address, float value) {
    Block block = blockAt(address);
    block.bytes.putFloat(block.index(address), value);
  }

  public double getDouble(long address) {
    Block block = blockAt(address);
    return block.bytes.getDouble(block.index(address));
  }

  public void putDouble(long address, double value) {
    Block block = blockAt(address);
    block.bytes.putDouble(block.index(address), value);
  }

  /** Whether the accessors can reach this address. */
  public boolean contains(long address) {
    return pooled.contains(address) || others.stream().anyMatch(block -> block.contains(address));
  }

  private Block blockAt(long address) {
    if (pooled.contains(address)) {
      return pooled;
    }
    for (int i = others.size() - 1; i >= 0; i--) {
      if (others.get(i).contains(address)) {
        return others.get(i);
      }
    }
    throw new IndexOutOfBoundsException("0x" + Long.toHexString(address) + " is not in scratch");
  }

  private static final class Block {
    final ByteBuffer bytes;
    final long address;
    final long end;

    Block(ByteBuffer bytes, long address) {
      this.bytes = bytes.order(ByteOrder.nativeOrder());
      this.address = address;
      this.end = address + bytes.capacity();
    }

    static Block allocate(int size) {
      ByteBuffer bytes = ByteBuffer.allocateDirect(size);
      return new Block(bytes, NativeMemory.address(bytes));
    }

    boolean contains(long candidate) {
      return candidate >= address && candidate < end;
    }

    int index(long contained) {
      return (int) (contained - address);
    }
  }
}
