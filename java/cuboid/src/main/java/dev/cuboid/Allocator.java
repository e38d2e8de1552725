package dev.cuboid;

import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.CuLayout.CUDA_ARRAY3D_DESCRIPTOR;
import dev.cuboid.internal.natives.Devices;
import dev.cuboid.internal.natives.Scratch;
import java.util.function.IntSupplier;

/** Allocates each kind of storage, uninitialised. The caller keeps the context retained. */
final class Allocator {
  /** The widest access that cuMemAllocPitch can be told of, which suits every element. */
  private static final int ACCESS_BYTES = 16;

  private final Context context;
  private final Shape shape;
  private final Scratch scratch;
  private final long out;

  private Allocator(Context context, Shape shape, Scratch scratch) {
    this.context = context;
    this.shape = shape;
    this.scratch = scratch;
    this.out = scratch.allocate(Long.BYTES);
  }

  static Memory allocate(Context context, Shape shape) {
    checkLimits(context.properties, shape);
    try (Scratch scratch = Scratch.open()) {
      Allocator allocator = new Allocator(context, shape, scratch);
      return switch (shape.storage()) {
        case PITCHED -> allocator.pitched();
        case DENSE -> allocator.dense();
        case CUDA_ARRAY, LAYERED_CUDA_ARRAY -> allocator.array();
        case PINNED_HOST -> allocator.pinned();
      };
    }
  }

  static long freeMemory(Context context) {
    try (Scratch scratch = Scratch.open()) {
      long free = scratch.allocate(Long.BYTES);
      long total = scratch.allocate(Long.BYTES);
      context.check(
          "cuMemGetInfo", CuInContext.cuMemGetInfo_v2(context.handle, context.id, free, total));
      return scratch.getLong(free);
    }
  }

  private static void checkLimits(DeviceProperties device, Shape shape) {
    if (shape.storage().isArray()) {
      checkArrayLimits(device, shape);
    } else if (shape.rows() > 1 && shape.rowBytes() > device.maxPitch()) {
      throw new IllegalArgumentException(
          "%s has rows of %d bytes, over the device's limit of %d"
              .formatted(shape, shape.rowBytes(), device.maxPitch()));
    }
    if (shape.storage() != Storage.PINNED_HOST && shape.bytes() > device.totalMemory()) {
      throw new IllegalArgumentException(
          "%s needs %d bytes, but the whole device has %d"
              .formatted(shape, shape.bytes(), device.totalMemory()));
    }
  }

  private static void checkArrayLimits(DeviceProperties device, Shape shape) {
    Extent limit = shape.is3D() ? device.maxArray3D() : device.maxArray2D();
    if (shape.storage() == Storage.LAYERED_CUDA_ARRAY) {
      if (!shape.is3D()) {
        throw new IllegalArgumentException(
            shape + " has no layers; use CUDA_ARRAY storage, or a Volume3D");
      }
      limit = device.maxArrayLayered();
    }
    Extent extent = shape.extent();
    if (extent.width() > limit.width()
        || extent.height() > limit.height()
        || extent.depth() > limit.depth()) {
      throw new IllegalArgumentException(
          "%s is over the device's limit of %s for that storage".formatted(shape, limit));
    }
  }

  private Memory pitched() {
    long pitchOut = scratch.allocate(Long.BYTES);
    long address =
        obtain(
            "cuMemAllocPitch",
            () ->
                CuInContext.cuMemAllocPitch_v2(
                    context.handle,
                    context.id,
                    out,
                    pitchOut,
                    shape.rowBytes(),
                    shape.rows(),
                    ACCESS_BYTES));
    return own(address, scratch.getLong(pitchOut), CuInContext::cuMemFree_v2);
  }

  private Memory dense() {
    long address =
        obtain(
            "cuMemAlloc",
            () -> CuInContext.cuMemAlloc_v2(context.handle, context.id, out, shape.bytes()));
    return own(address, shape.rowBytes(), CuInContext::cuMemFree_v2);
  }

  private Memory pinned() {
    long address =
        obtain(
            "cuMemAllocHost",
            () -> Devices.allocatePinned(context.handle, context.id, out, shape.bytes()));
    return own(address, shape.rowBytes(), Devices::freePinned);
  }

  /** Always fit for a surface: that costs nothing, and spares users from saying so beforehand. */
  private Memory array() {
    boolean layered = shape.storage() == Storage.LAYERED_CUDA_ARRAY;
    Extent extent = shape.extent();
    long descriptor = scratch.allocate(CUDA_ARRAY3D_DESCRIPTOR.SIZE);
    scratch.putLong(descriptor + CUDA_ARRAY3D_DESCRIPTOR.Width, extent.width());
    scratch.putLong(descriptor + CUDA_ARRAY3D_DESCRIPTOR.Height, extent.height());
    scratch.putLong(descriptor + CUDA_ARRAY3D_DESCRIPTOR.Depth, shape.is3D() ? extent.depth() : 0);
    scratch.putInt(descriptor + CUDA_ARRAY3D_DESCRIPTOR.Format, shape.format().arrayFormat());
    scratch.putInt(descriptor + CUDA_ARRAY3D_DESCRIPTOR.NumChannels, shape.format().channels());
    scratch.putInt(
        descriptor + CUDA_ARRAY3D_DESCRIPTOR.Flags,
        CuConst.CUDA_ARRAY3D_SURFACE_LDST | (layered ? CuConst.CUDA_ARRAY3D_LAYERED : 0));
    long handle =
        obtain(
            "cuArray3DCreate",
            () -> CuInContext.cuArray3DCreate_v2(context.handle, context.id, out, descriptor));
    return own(handle, 0, CuInContext::cuArrayDestroy);
  }

  /** Runs a call that writes to {@link #out}, once more if reclaiming leaks may make room. */
  private long obtain(String call, IntSupplier allocation) {
    int code = allocation.getAsInt();
    if (code == CuConst.CUDA_ERROR_OUT_OF_MEMORY) {
      context.ledger.reclaimLeaks();
      code = allocation.getAsInt();
    }
    if (code == CuConst.CUDA_ERROR_OUT_OF_MEMORY) {
      throw new DriverException(
          call,
          code,
          ("%s needs %d bytes. The device has %d free, and Cuboid's objects hold %d on it and %d"
                  + " in pinned host memory.")
              .formatted(
                  shape,
                  shape.bytes(),
                  freeMemory(context),
                  context.ledger.deviceBytes(),
                  context.ledger.pinnedBytes()));
    }
    context.check(call, code);
    return scratch.getLong(out);
  }

  private interface Free {
    int call(long context, long contextId, long base);
  }

  /** Each of the driver's frees waits for the work queued on the device. */
  private Memory own(long base, long pitch, Free free) {
    long bytes = Math.max(shape.bytes(), pitch * shape.rows());
    boolean pinned = shape.storage() == Storage.PINNED_HOST;
    Context owner = context;
    Lifetime lifetime =
        new Lifetime(
            owner,
            shape::toString,
            pinned ? 0 : bytes,
            pinned ? bytes : 0,
            () -> free.call(owner.handle, owner.id, base));
    return new Memory(context, lifetime, shape, base, pitch, shape.extent().height());
  }
}
