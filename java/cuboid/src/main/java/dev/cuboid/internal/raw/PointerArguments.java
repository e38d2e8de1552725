package dev.cuboid.internal.raw;

import dev.cuboid.internal.natives.NativeMemory;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.jcuda.NativePointerObject;
import dev.cuboid.jcuda.Pointer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a {@link Pointer} into an address for the driver. Memory on the Java heap is copied to
 * scratch and back. Null gives 0, and memory of unknown size is taken on trust.
 */
public final class PointerArguments {
  /** More than any attribute's value or shareable handle takes. */
  private static final int LARGEST_VALUE = 256;

  private PointerArguments() {}

  /** For a call that reads or writes this many bytes before it returns. */
  public static long bytes(
      Call call, @Nullable Pointer pointer, long bytes, Access access, String argument) {
    return bytes(call, Pointers.target(pointer), bytes, access, argument);
  }

  static long bytes(Call call, Target target, long bytes, Access access, String argument) {
    target.check(call, bytes, access, argument);
    return target.isOnHeap() ? stage(call, target, bytes, 0, access) : target.address();
  }

  /** For a call that reads this many bytes, and might look for a zero byte after them. */
  static long terminated(Call call, Target target, long bytes, String argument) {
    target.check(call, bytes, Access.IN, argument);
    return target.memory() == null ? target.address() : stage(call, target, bytes, 1, Access.IN);
  }

  /**
   * For a small value whose size depends on the attribute asked for. The driver gets room for the
   * largest, and a result that does not fit the pointer's own memory is an exception.
   */
  public static long value(Call call, @Nullable NativePointerObject pointer, String argument) {
    Target target = Pointers.target(pointer);
    if (target.memory() == null) {
      return target.address();
    }
    boolean readOnly = target.memory() instanceof NativeBlock block && block.isReadOnly();
    Access access = readOnly ? Access.IN : Access.IN_OUT;
    int size = (int) Math.min(target.remaining(), LARGEST_VALUE);
    target.check(call, Math.max(size, 1), access, argument);
    long[] staged = new long[1];
    call.afterwards(() -> checkNothingBeyond(call, staged[0], size, argument));
    staged[0] = stage(call, target, size, LARGEST_VALUE, access);
    return staged[0];
  }

  private static void checkNothingBeyond(Call call, long staged, int size, String argument) {
    for (int i = size; i < LARGEST_VALUE; i++) {
      if (call.scratch().getByte(staged + i) != 0) {
        throw call.refusal(argument, "has " + size + " bytes, too few for the result");
      }
    }
  }

  /** For an address that outlives the call, or that only identifies memory. */
  public static long kept(Call call, @Nullable NativePointerObject pointer, String argument) {
    return kept(call, Pointers.target(pointer), argument);
  }

  static long kept(Call call, Target target, String argument) {
    if (target.isOnHeap()) {
      throw call.refusal(
          argument,
          "points into the Java heap ("
              + target
              + "), but the driver needs a fixed address; use pinned memory or a direct buffer");
    }
    return target.address();
  }

  /** Copies a checked range of known memory to scratch, followed by {@code slack} zero bytes. */
  private static long stage(Call call, Target target, long bytes, int slack, Access access) {
    if (target.memory() instanceof HeapArray heap) {
      return stage(call, heap, target.offset(), bytes, slack, access);
    }
    Scratch scratch = call.scratch();
    long staged = scratch.allocate(bytes + Long.BYTES + slack);
    if (target.memory() instanceof PointerTable) {
      PointerTables.stageValues(call, target, bytes, staged, access);
    } else {
      ByteBuffer copy = scratch.buffer(staged, (int) bytes);
      ByteBuffer original = NativeMemory.wrap(target.address(), (int) bytes);
      copy.put(0, original, 0, (int) bytes);
      if (access != Access.IN) {
        call.afterwards(() -> original.put(0, copy, 0, (int) bytes));
      }
    }
    return staged;
  }

  static long stage(Call call, HeapArray heap, long offset, long bytes, int slack, Access access) {
    long staged = call.scratch().allocate(bytes + slack);
    ByteBuffer copy = call.scratch().buffer(staged, (int) bytes);
    // Outputs too, so that whatever the driver leaves alone comes back unchanged.
    heap.read(offset, copy);
    if (access != Access.IN) {
      call.afterwards(() -> heap.write(offset, copy));
    }
    return staged;
  }
}
