package dev.cuboid.internal.driver;

import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.CuLayout.CUDA_ARRAY3D_DESCRIPTOR;
import dev.cuboid.internal.natives.Devices;
import dev.cuboid.internal.natives.Scratch;

/** Allocating, freeing and asking about memory. Each free waits for the device's queued work. */
public final class MemoryCalls {
  /** The widest access that cuMemAllocPitch can be told of, which suits every element. */
  private static final int ACCESS_BYTES = 16;

  /** Rows that the driver has padded to {@code pitch} bytes each. */
  public record Pitched(long address, long pitch) {}

  private MemoryCalls() {}

  public static long allocate(Context context, long bytes) {
    return context.obtain(
        "cuMemAlloc", out -> CuInContext.cuMemAlloc_v2(context.handle, context.id, out, bytes));
  }

  public static Pitched allocatePitched(Context context, long rowBytes, long rows) {
    try (Scratch scratch = Scratch.open()) {
      long pitch = scratch.allocate(Long.BYTES);
      long address =
          context.obtain(
              "cuMemAllocPitch",
              out ->
                  CuInContext.cuMemAllocPitch_v2(
                      context.handle, context.id, out, pitch, rowBytes, rows, ACCESS_BYTES));
      return new Pitched(address, scratch.getLong(pitch));
    }
  }

  public static void free(Context context, long address) {
    context.checkFree("cuMemFree", CuInContext.cuMemFree_v2(context.handle, context.id, address));
  }

  public static long allocatePinned(Context context, long bytes) {
    return context.obtain(
        "cuMemAllocHost", out -> Devices.allocatePinned(context.handle, context.id, out, bytes));
  }

  public static void freePinned(Context context, long address) {
    context.checkFree("cuMemFreeHost", Devices.freePinned(context.handle, context.id, address));
  }

  /** The array is always fit for a surface: that costs nothing, and spares users from saying so. */
  public static long createArray(Context context, ArrayLayout layout) {
    try (Scratch scratch = Scratch.open()) {
      long at = scratch.allocate(CUDA_ARRAY3D_DESCRIPTOR.SIZE);
      scratch.putLong(at + CUDA_ARRAY3D_DESCRIPTOR.Width, layout.width());
      scratch.putLong(at + CUDA_ARRAY3D_DESCRIPTOR.Height, layout.height());
      scratch.putLong(at + CUDA_ARRAY3D_DESCRIPTOR.Depth, layout.depth());
      scratch.putInt(at + CUDA_ARRAY3D_DESCRIPTOR.Format, layout.format());
      scratch.putInt(at + CUDA_ARRAY3D_DESCRIPTOR.NumChannels, layout.channels());
      scratch.putInt(
          at + CUDA_ARRAY3D_DESCRIPTOR.Flags,
          CuConst.CUDA_ARRAY3D_SURFACE_LDST
              | (layout.isLayered() ? CuConst.CUDA_ARRAY3D_LAYERED : 0));
      return context.obtain(
          "cuArray3DCreate",
          out -> CuInContext.cuArray3DCreate_v2(context.handle, context.id, out, at));
    }
  }

  public static ArrayLayout layoutOf(Context context, long array) {
    try (Scratch scratch = Scratch.open()) {
      long at = scratch.allocate(CUDA_ARRAY3D_DESCRIPTOR.SIZE);
      context.check(
          "cuArray3DGetDescriptor",
          CuInContext.cuArray3DGetDescriptor_v2(context.handle, context.id, at, array));
      return new ArrayLayout(
          scratch.getLong(at + CUDA_ARRAY3D_DESCRIPTOR.Width),
          scratch.getLong(at + CUDA_ARRAY3D_DESCRIPTOR.Height),
          scratch.getLong(at + CUDA_ARRAY3D_DESCRIPTOR.Depth),
          scratch.getInt(at + CUDA_ARRAY3D_DESCRIPTOR.Format),
          scratch.getInt(at + CUDA_ARRAY3D_DESCRIPTOR.NumChannels),
          (scratch.getInt(at + CUDA_ARRAY3D_DESCRIPTOR.Flags) & CuConst.CUDA_ARRAY3D_LAYERED) != 0);
    }
  }

  public static void destroyArray(Context context, long array) {
    context.checkFree(
        "cuArrayDestroy", CuInContext.cuArrayDestroy(context.handle, context.id, array));
  }

  /** The bytes of device memory that no process is using. */
  public static long freeBytes(Context context) {
    try (Scratch scratch = Scratch.open()) {
      long total = scratch.allocate(Long.BYTES);
      return context.obtain(
          "cuMemGetInfo",
          free -> CuInContext.cuMemGetInfo_v2(context.handle, context.id, free, total));
    }
  }

  /**
   * The bytes from an address to the end of its allocation.
   *
   * @throws IllegalArgumentException if it lies in none
   */
  public static long bytesFrom(Context context, long address) {
    try (Scratch scratch = Scratch.open()) {
      long base = scratch.allocate(Long.BYTES);
      long size = scratch.allocate(Long.BYTES);
      int code =
          CuInContext.cuMemGetAddressRange_v2(context.handle, context.id, base, size, address);
      if (code == CuConst.CUDA_ERROR_NOT_FOUND || code == CuConst.CUDA_ERROR_INVALID_VALUE) {
        throw new IllegalArgumentException(
            "0x%x is not in any allocation that the driver knows".formatted(address));
      }
      context.check("cuMemGetAddressRange", code);
      return scratch.getLong(base) + scratch.getLong(size) - address;
    }
  }
}
