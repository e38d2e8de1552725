package dev.cuboid;

import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.CuLayout.CUDA_ARRAY3D_DESCRIPTOR;
import dev.cuboid.internal.natives.Scratch;

/** Memory that someone else owns, checked against the shape that the user says it has. */
final class ForeignMemory {
  private ForeignMemory() {}

  /** Wraps linear device memory. Its storage follows from the pitches. */
  static Memory linear(Context context, Shape asked, long address, long pitch, long slicePitch) {
    Extent extent = asked.extent();
    int elementBytes = asked.format().bytes();
    long maxPitch = Math.max(context.properties.maxPitch(), asked.rowBytes());
    if (pitch < asked.rowBytes() || pitch > maxPitch) {
      throw new IllegalArgumentException(
          "the pitch of %s must be from %d to %d bytes, not %d"
              .formatted(extent, asked.rowBytes(), maxPitch, pitch));
    }
    if (address % elementBytes != 0 || pitch % elementBytes != 0) {
      throw new IllegalArgumentException(
          "the address 0x%x and the pitch %d must be multiples of the element's %d bytes"
              .formatted(address, pitch, elementBytes));
    }
    if (slicePitch % pitch != 0 || slicePitch / pitch < extent.height()) {
      throw new IllegalArgumentException(
          "the slice pitch %d must be a whole number of at least %d rows of %d bytes"
              .formatted(slicePitch, extent.height(), pitch));
    }
    long available = bytesFrom(context, address);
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

  private static long bytesFrom(Context context, long address) {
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

  static Memory array(Context context, Shape asked, long handle) {
    if (handle == 0) {
      throw new IllegalArgumentException("the CUDA array's handle is 0");
    }
    try (Scratch scratch = Scratch.open()) {
      long descriptor = scratch.allocate(CUDA_ARRAY3D_DESCRIPTOR.SIZE);
      context.check(
          "cuArray3DGetDescriptor",
          CuInContext.cuArray3DGetDescriptor_v2(context.handle, context.id, descriptor, handle));
      long width = scratch.getLong(descriptor + CUDA_ARRAY3D_DESCRIPTOR.Width);
      long height = scratch.getLong(descriptor + CUDA_ARRAY3D_DESCRIPTOR.Height);
      long depth = scratch.getLong(descriptor + CUDA_ARRAY3D_DESCRIPTOR.Depth);
      int format = scratch.getInt(descriptor + CUDA_ARRAY3D_DESCRIPTOR.Format);
      int channels = scratch.getInt(descriptor + CUDA_ARRAY3D_DESCRIPTOR.NumChannels);
      int flags = scratch.getInt(descriptor + CUDA_ARRAY3D_DESCRIPTOR.Flags);

      Extent extent = asked.extent();
      if (width != extent.width()
          || height != extent.height()
          || depth != (asked.is3D() ? extent.depth() : 0)
          || format != asked.format().arrayFormat()
          || channels != asked.format().channels()) {
        throw new IllegalArgumentException(
            "the CUDA array is %d x %d x %d with CUarray_format %d and %d channels, not %dD %s of %s"
                .formatted(
                    width,
                    height,
                    depth,
                    format,
                    channels,
                    asked.is3D() ? 3 : 2,
                    extent,
                    asked.format()));
      }
      boolean layered = (flags & CuConst.CUDA_ARRAY3D_LAYERED) != 0;
      Storage storage = layered ? Storage.LAYERED_CUDA_ARRAY : Storage.CUDA_ARRAY;
      return borrow(context, asked, storage, handle, 0, height);
    }
  }

  private static Memory borrow(
      Context context, Shape asked, Storage storage, long base, long pitch, long rowsPerSlice) {
    Shape shape = new Shape(asked.extent(), asked.dimensions(), asked.format(), storage);
    Lifetime lifetime = new Lifetime(context, () -> "wrapped " + shape, () -> CuConst.CUDA_SUCCESS);
    return new Memory(context, lifetime, shape, base, pitch, rowsPerSlice);
  }
}
