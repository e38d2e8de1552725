package dev.cuboid.internal.pointer;

import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the state that pointers and handles hide from their users. Each object given
 * here is a {@code NativePointerObject}, which this package lies below and cannot name.
 */
public final class Pointers {
  // Set when NativePointerObject is initialised, so before there is an object to apply them to.
  private static Function<Object, Target> getter = object -> Target.NULL;
  private static BiConsumer<Object, Target> setter = (object, target) -> {};

  private Pointers() {}

  public static void install(Function<Object, Target> get, BiConsumer<Object, Target> set) {
    getter = get;
    setter = set;
  }

  /** Null counts as the null pointer. */
  public static Target target(@Nullable Object object) {
    return object == null ? Target.NULL : getter.apply(object);
  }

  /** The native value with its offset, or 0 for null. Throws for a pointer into the heap. */
  public static long address(@Nullable Object object) {
    return target(object).address();
  }

  public static void assign(Object object, Target target) {
    setter.accept(object, target);
  }
}
