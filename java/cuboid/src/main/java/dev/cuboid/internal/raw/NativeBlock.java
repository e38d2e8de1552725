package dev.cuboid.internal.raw;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Memory outside the Java heap: a direct buffer, or an allocation of the driver. */
public final class NativeBlock implements Memory {
  private final long size;
  private final @Nullable Buffer owner;
  private volatile boolean freed;

  NativeBlock(long size, @Nullable Buffer owner) {
    this.size = size;
    this.owner = owner;
  }

  @Override
  public long size() {
    return size;
  }

  @Nullable Buffer owner() {
    return owner;
  }

  boolean isReadOnly() {
    return owner != null && owner.isReadOnly();
  }

  boolean isFreed() {
    return freed;
  }

  void markFreed() {
    freed = true;
  }
}
