package dev.cuboid.internal.raw;

import dev.cuboid.jcuda.NativePointerObject;
import org.jspecify.annotations.Nullable;

/** A {@code void*[]} whose elements are Java objects. It has no address until a call stages it. */
@SuppressWarnings("ArrayRecordComponent") // It aliases the caller's array on purpose.
public record PointerTable(@Nullable NativePointerObject[] elements) implements Memory {
  @Override
  public long size() {
    return (long) elements.length * Long.BYTES;
  }
}
