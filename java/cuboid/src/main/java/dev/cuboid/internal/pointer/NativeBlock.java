package dev.cuboid.internal.pointer;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Memory outside the Java heap: a direct buffer, or an allocation of the driver. */
public final class NativeBlock implements KnownMemory {
  private final long size;
  private final @Nullable Buffer owner;
  private volatile boolean freed;

  public NativeBlock(long size, @Nullable Buffer owner) {
    this.size = size;
    this.owner = owner;
  }

  @Override
  public long size() {
    return size;
  }

  public @Nullable Buffer owner() {
    return owner;
  }

  public boolean isReadOnly() {
    return owner != null && owner.isReadOnly();
  }

  public boolean isFreed() {
    return freed;
  }

  public void markFreed() {
    freed = true;
  }
}
