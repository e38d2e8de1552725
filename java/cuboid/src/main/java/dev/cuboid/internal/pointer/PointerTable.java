package dev.cuboid.internal.pointer;

import org.jspecify.annotations.Nullable;

/**
 * A {@code void*[]} whose elements are pointers or handles. It has no address until a call stages
 * it.
 */
@SuppressWarnings("ArrayRecordComponent") // It aliases the caller's array on purpose.
public record PointerTable(@Nullable Object[] elements) implements KnownMemory {
  @Override
  public long size() {
    return (long) elements.length * Long.BYTES;
  }
}
