package dev.cuboid.bridge;

import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.jcuda.runtime.cudaStream_t;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;

/**
 * Converts pointers and streams between Cuboid's classes and JCuda's own, which JCublas, JCufft and
 * the other JCuda libraries take.
 *
 * <pre>{@code
 * JCublas2.cublasSetStream(handle, JCudaBridge.toJCuda(stream));
 * JCublas2.cublasSscal(handle, n, alpha, JCudaBridge.toJCuda(memory), 1);
 * }</pre>
 *
 * <p>A result is a new object with the same native value. Nothing is copied or changes owner, and
 * both sides work in the calling thread's current context.
 */
public final class JCudaBridge {
  // JCuda offers no public way to read or set a native value.
  private static final VarHandle VALUE =
      field(jcuda.NativePointerObject.class, "nativePointer", long.class);
  private static final VarHandle OFFSET = field(jcuda.Pointer.class, "byteOffset", long.class);
  private static final VarHandle BUFFER = field(jcuda.Pointer.class, "buffer", Buffer.class);
  private static final VarHandle POINTERS =
      field(jcuda.Pointer.class, "pointers", jcuda.NativePointerObject[].class);

  private JCudaBridge() {}

  /**
   * Returns JCuda's pointer to the same native memory.
   *
   * @throws IllegalArgumentException for a pointer into the Java heap
   */
  public static jcuda.driver.CUdeviceptr toJCuda(Pointer pointer) {
    return withValue(new jcuda.driver.CUdeviceptr(), Interop.address(pointer));
  }

  /** Returns JCuda's handle for the same stream. */
  public static jcuda.driver.CUstream toJCuda(CUstream stream) {
    return withValue(new jcuda.driver.CUstream(), Interop.address(stream));
  }

  /** Returns JCuda's handle for the same stream. */
  public static jcuda.runtime.cudaStream_t toJCuda(cudaStream_t stream) {
    return withValue(new jcuda.runtime.cudaStream_t(), Interop.address(stream));
  }

  /**
   * Returns Cuboid's pointer to the same device or pinned memory.
   *
   * @throws IllegalArgumentException for a pointer made by {@code Pointer.to}
   */
  public static CUdeviceptr fromJCuda(jcuda.Pointer pointer) {
    if (valueOf(pointer) == 0 && (BUFFER.get(pointer) != null || POINTERS.get(pointer) != null)) {
      throw new IllegalArgumentException(
          "JCuda's pointer leads to Java objects. Pass those to Cuboid's Pointer.to instead.");
    }
    return Interop.wrap(new CUdeviceptr(), valueOf(pointer) + (long) OFFSET.get(pointer));
  }

  /** Returns Cuboid's handle for the same stream. */
  public static CUstream fromJCuda(jcuda.driver.CUstream stream) {
    return Interop.wrap(new CUstream(), valueOf(stream));
  }

  /** Returns Cuboid's handle for the same stream. */
  public static cudaStream_t fromJCuda(jcuda.runtime.cudaStream_t stream) {
    return Interop.wrap(new cudaStream_t(), valueOf(stream));
  }

  private static long valueOf(jcuda.NativePointerObject object) {
    return (long) VALUE.get(object);
  }

  private static <T extends jcuda.NativePointerObject> T withValue(T object, long value) {
    VALUE.set(object, value);
    return object;
  }

  private static VarHandle field(Class<?> owner, String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, name, type);
    } catch (ReflectiveOperationException exception) {
      throw new LinkageError("This version of JCuda lacks the field " + name, exception);
    }
  }
}
