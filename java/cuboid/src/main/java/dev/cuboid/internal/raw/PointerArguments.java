package dev.cuboid.internal.raw;

import dev.cuboid.internal.natives.NativeMemory;
import dev.cuboid.internal.pointer.HeapArray;
import dev.cuboid.internal.pointer.PointerTable;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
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
    call.check(target, bytes, access, argument);
    return target.isOnHeap() ? stageHeap(call, target, bytes, 0, access) : target.address();
  }

  /** For a call that reads this many bytes, and might look for a zero byte after them. */
  static long terminated(Call call, Target target, long bytes, String argument) {
    call.check(target, bytes, Access.IN, argument);
    return target.memory() == null ? target.address() : stage(call, target, bytes, 1);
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
    int size = (int) Math.min(target.remaining(), LARGEST_VALUE);
    call.check(target, Math.max(size, 1), Access.IN, argument);
    if (target.memory() instanceof PointerTable) {
      long staged = call.scratch().allocate(2 * LARGEST_VALUE);
      call.afterwards(() -> checkNothingBeyond(call, staged, size, argument));
      PointerTables.stageValues(call, target, size, staged, Access.IN_OUT);
      return staged;
    }
    long before = stage(call, target, size, 0);
    long staged = stage(call, target, size, LARGEST_VALUE);
    call.afterwards(
        () -> {
          checkNothingBeyond(call, staged, size, argument);
          writeChanges(call, target, call.scratch().buffer(before, size), staged, argument);
        });
    return staged;
  }

  /** Unchanged bytes are left alone: they may be another result's, in the same array. */
  private static void writeChanges(
      Call call, Target target, ByteBuffer before, long staged, String argument) {
    int end = before.limit();
    while (end > 0 && before.get(end - 1) == call.scratch().getByte(staged + end - 1)) {
      end--;
    }
    if (end == 0) {
      return;
    }
    call.check(target, end, Access.OUT, argument);
    ByteBuffer changed = call.scratch().buffer(staged, end);
    if (target.memory() instanceof HeapArray heap) {
      heap.write(target.offset(), changed);
    } else {
      NativeMemory.wrap(target.address(), end).put(changed);
    }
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

  /** For an address that outlives the call, through which the driver reaches this many bytes. */
  public static long kept(Call call, Pointer pointer, long bytes, Access access, String argument) {
    long address = kept(call, pointer, argument);
    call.check(Pointers.target(pointer), bytes, access, argument);
    return address;
  }

  static long kept(Call call, Target target, String argument) {
    if (target.isOnHeap()) {
      throw call.refusal(
          argument,
          "points into the Java heap ("
              + target
              + "), but the driver needs a fixed address; use pinned memory or a direct buffer");
    }
    call.hold(target, argument);
    return target.address();
  }

  /** Copies a checked range of known memory to scratch, followed by {@code slack} zero bytes. */
  private static long stage(Call call, Target target, long bytes, int slack) {
    if (target.isOnHeap()) {
      return stageHeap(call, target, bytes, slack, Access.IN);
    }
    long staged = call.scratch().allocate(bytes + slack);
    if (bytes > 0) {
      call.scratch()
          .buffer(staged, (int) bytes)
          .put(NativeMemory.wrap(target.address(), (int) bytes));
    }
    return staged;
  }

  private static long stageHeap(Call call, Target target, long bytes, int slack, Access access) {
    if (target.memory() instanceof HeapArray heap) {
      return stage(call, heap, target.offset(), bytes, slack, access);
    }
    long staged = call.scratch().allocate(bytes + slack);
    PointerTables.stageValues(call, target, bytes, staged, access);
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
