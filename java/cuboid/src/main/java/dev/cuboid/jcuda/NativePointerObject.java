package dev.cuboid.jcuda;

import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
import org.jspecify.annotations.Nullable;

/** A native pointer or handle. It starts null, and calls that produce one write it in place. */
public abstract class NativePointerObject {
  static {
    Pointers.install(
        object -> ((NativePointerObject) object).target,
        (object, target) -> ((NativePointerObject) object).target = target);
  }

  Target target;

  NativePointerObject(Target target) {
    this.target = target;
  }

  /** Creates the null value. */
  protected NativePointerObject() {
    this(Target.NULL);
  }

  /** Creates an object with this native value. */
  protected NativePointerObject(long nativePointer) {
    this(Target.at(nativePointer));
  }

  /** Creates an object with the present value of another. */
  protected NativePointerObject(NativePointerObject other) {
    this(other.target);
  }

  /** Returns the native value, without any byte offset. {@link Interop#address} includes that. */
  protected long getNativePointer() {
    return target.base();
  }

  /** Objects of one class are equal when they refer to the same place. */
  @Override
  @SuppressWarnings("EqualsGetClass") // Handles of different kinds can share a value.
  public boolean equals(@Nullable Object other) {
    return other != null
        && getClass() == other.getClass()
        && target.isSamePlace(((NativePointerObject) other).target);
  }

  @Override
  public int hashCode() {
    return target.placeHash();
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + "[" + target + "]";
  }
}
