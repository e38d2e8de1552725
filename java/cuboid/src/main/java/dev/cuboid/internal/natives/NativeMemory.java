package dev.cuboid.internal.natives;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Direct buffers to addresses and back. */
public final class NativeMemory {
  private NativeMemory() {}

  /** The address of a direct buffer's element 0. */
  public static native long address(Buffer direct);

  /** A buffer in native order over memory that it does not own, and must not outlive. */
  public static ByteBuffer wrap(long address, int bytes) {
    return newBuffer(address, bytes).order(ByteOrder.nativeOrder());
  }

  private static native ByteBuffer newBuffer(long address, int bytes);
}
