package dev.cuboid.internal.raw;

import dev.cuboid.jcuda.NativePointerObject;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads and writes the state that pointers and handles hide from their users. */
public final class Pointers {
  // Set when NativePointerObject is initialised, so before there is an object to apply them to.
  private static Function<NativePointerObject, Target> getter = object -> Target.NULL;
  private static BiConsumer<NativePointerObject, Target> setter = (object, target) -> {};

  private Pointers() {}

  public static void install(
      Function<NativePointerObject, Target> get, BiConsumer<NativePointerObject, Target> set) {
    getter = get;
    setter = set;
  }

  /** Null counts as the null pointer. */
  public static Target target(@Nullable NativePointerObject object) {
    return object == null ? Target.NULL : getter.apply(object);
  }

  /** The native value with its offset, or 0 for null. Throws for a pointer into the heap. */
  public static long address(@Nullable NativePointerObject object) {
    return target(object).address();
  }

  public static void assign(NativePointerObject object, Target target) {
    setter.accept(object, target);
  }
}
