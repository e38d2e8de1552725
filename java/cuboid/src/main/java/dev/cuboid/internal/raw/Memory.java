package dev.cuboid.internal.raw;

/** Host memory whose size is known. */
public sealed interface Memory permits HeapArray, NativeBlock, PointerTable {
  /** In bytes. */
  long size();
}
