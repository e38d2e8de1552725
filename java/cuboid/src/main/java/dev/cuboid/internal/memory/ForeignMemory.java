package dev.cuboid.internal.memory;

import dev.cuboid.Extent;
import dev.cuboid.Storage;
import dev.cuboid.internal.driver.ArrayLayout;
import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.driver.MemoryCalls;
import dev.cuboid.internal.lifetime.Lifetime;
import dev.cuboid.internal.queue.MemoryLifetime;

/** Memory that someone else owns, checked against the shape that the user says it has. */
public final class ForeignMemory {
  private ForeignMemory() {}

  /** Wraps linear device memory. Its storage follows from the pitches. */
  public static Allocation linear(
      Context context, Shape asked, long address, long pitch, long slicePitch) {
    Extent extent = asked.extent();
    // Kernels read one, two or four channels at once, and three channels one by one.
    int alignment = Integer.lowestOneBit(asked.format().bytes());
    long maxPitch = Math.max(context.info().maxPitch(), asked.rowBytes());
    if (pitch < asked.rowBytes() || pitch > maxPitch) {
      throw new IllegalArgumentException(
          "the pitch of %s must be from %d to %d bytes, not %d"
              .formatted(extent, asked.rowBytes(), maxPitch, pitch));
    }
    if (address % alignment != 0 || pitch % alignment != 0) {
      throw new IllegalArgumentException(
          "the address 0x%x and the pitch %d must be multiples of %d bytes for %s"
              .formatted(address, pitch, alignment, asked.format()));
    }
    if (slicePitch % pitch != 0 || slicePitch / pitch < extent.height()) {
      throw new IllegalArgumentException(
          "the slice pitch %d must be a whole number of at least %d rows of %d bytes"
              .formatted(slicePitch, extent.height(), pitch));
    }
    long available = MemoryCalls.bytesFrom(context, address);
    long lastSliceBytes = pitch * (extent.height() - 1) + asked.rowBytes();
    if (lastSliceBytes > available
        || (available - lastSliceBytes) / slicePitch < extent.depth() - 1) {
      throw new IllegalArgumentException(
          "%s of %s with pitch %d does not fit the %d bytes allocated from 0x%x on"
              .formatted(extent, asked.format(), pitch, available, address));
    }
    boolean dense = pitch == asked.rowBytes() && slicePitch == pitch * extent.height();
    return borrow(
        context,
        asked,
        dense ? Storage.DENSE : Storage.PITCHED,
        address,
        pitch,
        slicePitch / pitch);
  }

  /** Wraps a CUDA array. Its storage follows from the array's flags. */
  public static Allocation array(Context context, Shape asked, long handle) {
    if (handle == 0) {
      throw new IllegalArgumentException("the CUDA array's handle is 0");
    }
    ArrayLayout found = MemoryCalls.layoutOf(context, handle);
    if (!found.equals(asked.arrayLayout(found.isLayered()))) {
      throw new IllegalArgumentException(
          "the CUDA array is %d x %d x %d with CUarray_format %d and %d channels, not %dD %s of %s"
              .formatted(
                  found.width(),
                  found.height(),
                  found.depth(),
                  found.format(),
                  found.channels(),
                  asked.is3D() ? 3 : 2,
                  asked.extent(),
                  asked.format()));
    }
    Storage storage = found.isLayered() ? Storage.LAYERED_CUDA_ARRAY : Storage.CUDA_ARRAY;
    return borrow(context, asked, storage, handle, 0, found.height());
  }

  private static Allocation borrow(
      Context context, Shape asked, Storage storage, long base, long pitch, long rowsPerSlice) {
    Shape shape = asked.with(storage);
    MemoryLifetime lifetime =
        new MemoryLifetime(
            context,
            Lifetime.Owner.USER,
            () -> "wrapped " + shape,
            Lifetime.Footprint.NONE,
            () -> {});
    return new Allocation(context, lifetime, shape, base, pitch, rowsPerSlice);
  }
}
