package dev.cuboid.internal.pointer;

/** Host memory whose size is known. */
public sealed interface KnownMemory permits HeapArray, NativeBlock, PointerTable {
  /** In bytes. */
  long size();
}
