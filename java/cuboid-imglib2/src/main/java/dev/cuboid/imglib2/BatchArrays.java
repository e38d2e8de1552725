package dev.cuboid.imglib2;

import dev.cuboid.ElementType;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Lends out the flat arrays that the batches of one run pass through, so that each worker goes on
 * using one array. A new one for each box would have to be cleared and later collected, and for a
 * while after a collection the transfer engine copies arrays in its slower way.
 */
final class BatchArrays {
  private final ElementType type;
  private final Queue<Buffer> free = new ConcurrentLinkedQueue<>();

  BatchArrays(ElementType type) {
    this.type = type;
  }

  /** Returns a buffer of so many values, with any contents, from the start of its array. */
  Buffer borrow(int values) {
    Buffer used = free.poll();
    return used != null && used.capacity() >= values ? used.limit(values) : allocate(values);
  }

  void giveBack(Buffer buffer) {
    free.add(buffer);
  }

  private Buffer allocate(int values) {
    return ImageArrays.wrap(Array.newInstance(type.javaType(), values));
  }
}
