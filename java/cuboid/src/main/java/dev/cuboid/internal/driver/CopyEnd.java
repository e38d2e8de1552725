package dev.cuboid.internal.driver;

/** Where the source or the target of a box copy starts. */
public sealed interface CopyEnd {
  /** In device memory or, if {@code isOnHost}, in pinned host memory. */
  record Linear(long address, long pitch, long rowsPerSlice, boolean isOnHost) implements CopyEnd {}

  /** At a position in a CUDA array. */
  record InArray(long array, long xInBytes, int y, int z) implements CopyEnd {}
}
