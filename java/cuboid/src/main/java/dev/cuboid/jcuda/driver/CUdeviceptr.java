package dev.cuboid.jcuda.driver;

import dev.cuboid.jcuda.Pointer;

/** An address in device or managed memory. */
public class CUdeviceptr extends Pointer {
  /** Creates the null pointer. */
  public CUdeviceptr() {}

  /** Creates a copy of a pointer. */
  protected CUdeviceptr(CUdeviceptr other) {
    super(other);
  }

  /** Creates a copy of a pointer, moved by a number of bytes. */
  protected CUdeviceptr(CUdeviceptr other, long byteOffset) {
    super(other, byteOffset);
  }

  @Override
  public CUdeviceptr withByteOffset(long byteOffset) {
    return new CUdeviceptr(this, byteOffset);
  }
}
