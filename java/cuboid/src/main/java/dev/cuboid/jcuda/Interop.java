package dev.cuboid.jcuda;

import dev.cuboid.internal.pointer.Target;

/**
 * Converts the raw layer's pointers and handles to and from plain numbers, which is how they pass
 * to the object API and to other CUDA libraries.
 *
 * <pre>{@code
 * CUdeviceptr pointer = Interop.wrap(new CUdeviceptr(), address);
 * long stream = Interop.address(cuStream);
 * }</pre>
 */
public final class Interop {
  private Interop() {}

  /**
   * Returns the value of a handle, or the address of a pointer with its byte offset.
   *
   * @throws IllegalArgumentException for a pointer into the Java heap, which has no fixed address
   */
  public static long address(NativePointerObject object) {
    return object.target.address();
  }

  /** Gives a handle or pointer this value, and returns it. Nothing changes owner. */
  public static <T extends NativePointerObject> T wrap(T object, long value) {
    object.target = Target.at(value);
    return object;
  }
}
