package dev.cuboid.internal.memory;

import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.queue.MemoryLifetime;

/**
 * One piece of memory, which a grid shares with its views.
 *
 * @param base the address, or the handle of a CUDA array
 * @param pitch the bytes from one row to the next; 0 for a CUDA array
 * @param rowsPerSlice the rows from one slice to the next
 */
public record Allocation(
    Context context,
    MemoryLifetime lifetime,
    Shape shape,
    long base,
    long pitch,
    long rowsPerSlice) {

  public long slicePitch() {
    return pitch * rowsPerSlice;
  }
}
