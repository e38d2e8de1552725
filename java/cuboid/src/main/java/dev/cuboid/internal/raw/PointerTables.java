package dev.cuboid.internal.raw;

import dev.cuboid.internal.pointer.NativeBlock;
import dev.cuboid.internal.pointer.PointerTable;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
import dev.cuboid.jcuda.NativePointerObject;
import dev.cuboid.jcuda.Pointer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lays out the {@code void*[]} that {@code Pointer.to(NativePointerObject...)} stands for. */
public final class PointerTables {
  private PointerTables() {}

  /** Gives the address to store for one element of a table. */
  interface ElementStager {
    long stage(@Nullable NativePointerObject element, int index);
  }

  /** A table of pointers to small values, such as the results of several queries. */
  public static long values(Call call, @Nullable Pointer table, long count, String argument) {
    return stage(
        call,
        table,
        count,
        argument,
        (element, index) -> PointerArguments.value(call, element, argument));
  }

  /** A table whose elements the driver uses after the call. */
  public static long kept(Call call, @Nullable Pointer table, long count, String argument) {
    return stage(
        call,
        table,
        count,
        argument,
        (element, index) -> PointerArguments.kept(call, element, argument));
  }

  /** Stages the first elements of a table. Any other memory is taken to hold native values. */
  static long stage(
      Call call, @Nullable Pointer table, long count, String argument, ElementStager stager) {
    Target target = Pointers.target(table);
    long bytes = count < 0 || count > Integer.MAX_VALUE ? -1 : count * Long.BYTES;
    if (!(target.memory() instanceof PointerTable)) {
      return PointerArguments.bytes(call, target, bytes, Access.IN_OUT, argument);
    }
    call.check(target, bytes, Access.IN, argument);
    // The extra element ends tables that the driver reads up to a null.
    long staged = call.scratch().allocate(bytes + Long.BYTES);
    fill(call, target, (int) count, staged, Access.IN_OUT, stager);
    return staged;
  }

  /** Stages a table as plain data: the values of its elements, not what they point at. */
  static void stageValues(Call call, Target table, long bytes, long staged, Access access) {
    int count = (int) ((bytes + Long.BYTES - 1) / Long.BYTES);
    if (access == Access.IN) {
      fill(call, table, count, staged, access, (element, index) -> valueOf(call, element));
    } else {
      fill(call, table, count, staged, access, (element, index) -> placeholder(element));
    }
  }

  static long valueOf(Call call, @Nullable NativePointerObject element) {
    return PointerArguments.kept(call, element, "an element of a pointer to pointers");
  }

  /** What an output's slot holds before the call, so that a change can be noticed. */
  static long placeholder(@Nullable NativePointerObject element) {
    Target target = Pointers.target(element);
    return target.isOnHeap() ? 0 : target.address();
  }

  private static void fill(
      Call call, Target table, int count, long staged, Access access, ElementStager stager) {
    for (int i = 0; i < count; i++) {
      NativePointerObject element = element(call, table, i);
      long slot = staged + (long) i * Long.BYTES;
      long before = stager.stage(element, i);
      call.scratch().putLong(slot, before);
      if (access != Access.IN) {
        call.afterwards(() -> writeBack(call, element, before, call.scratch().getLong(slot)));
      }
    }
  }

  /**
   * The element at an index counted from the table pointer's own offset, within a checked range.
   */
  static @Nullable NativePointerObject element(Call call, Target table, int index) {
    if (table.offset() % Long.BYTES != 0) {
      throw call.refusal(
          "a pointer to pointers", "has the offset " + table.offset() + ", not a multiple of 8");
    }
    PointerTable memory = (PointerTable) Objects.requireNonNull(table.memory());
    return (NativePointerObject) memory.elements()[(int) (table.offset() / Long.BYTES) + index];
  }

  static void writeBack(Call call, @Nullable NativePointerObject element, long before, long after) {
    if (before == after) {
      return;
    }
    if (element == null) {
      throw new NullPointerException(
          call.describe("a pointer to pointers", "has a null element where the call wrote one"));
    }
    Target target = Pointers.target(element);
    if (target.isOnHeap() || (target.memory() instanceof NativeBlock it && it.owner() != null)) {
      throw call.refusal(
          "a pointer to pointers",
          "has an element backed by an array or buffer, which cannot be overwritten");
    }
    Pointers.assign(element, Target.at(after));
  }
}
