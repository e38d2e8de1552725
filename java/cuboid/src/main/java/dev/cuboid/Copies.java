package dev.cuboid;

import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.CuLayout.CUDA_MEMCPY3D_PEER;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.transfer.HostBox;
import dev.cuboid.internal.transfer.Transfers;
import java.util.function.Consumer;

/**
 * The one copy path of the objects: a box to or from host data, or to another box.
 *
 * <p>{@code CUDA_MEMCPY3D} is {@code CUDA_MEMCPY3D_PEER} with the contexts left zero, and the
 * destination's fields repeat the source's, so one routine describes every side of every copy.
 */
final class Copies {
  static final long DEFAULT_STREAM = 0;

  private static final long SOURCE = 0;
  private static final long DESTINATION =
      CUDA_MEMCPY3D_PEER.dstXInBytes - CUDA_MEMCPY3D_PEER.srcXInBytes;

  private Copies() {}

  /** Uploads or downloads a box that the caller holds. It has finished with the host on return. */
  static void exchange(boolean upload, HostBox host, Box box, long stream) {
    Context context = box.context();
    try (Scratch scratch = Scratch.open()) {
      long copy = newDescription(scratch, box);
      describe(scratch, copy + (upload ? DESTINATION : SOURCE), box);
      context.check(
          "cuMemcpy3D", Transfers.run(context.handle, context.id, upload, host, copy, stream));
    }
  }

  /**
   * Copies between boxes of one extent and format, which may overlap. A copy between two devices is
   * complete on return, and if {@code mayWait} so is one of pinned memory on the default stream.
   */
  static void copy(Box from, Box to, GpuStream stream, boolean mayWait) {
    if (!from.extent().equals(to.extent()) || !from.format().equals(to.format())) {
      throw new IllegalArgumentException(
          "cannot copy %s of %s into %s of %s"
                  .formatted(from.extent(), from.format(), to.extent(), to.format())
              + from.format().hintFor(to.format()));
    }
    try (Holds holds = stream.beginQueueing()) {
      holds.add(from.lifetime());
      holds.add(to.lifetime());
      if (!from.context().equals(to.context())) {
        stream.refuseInCapture("a copy between devices");
        copyAcrossDevices(from, to);
        return;
      }
      stream.enqueue(holds, () -> copyWithinDevice(from, to, stream));
      if (mayWait) {
        awaitIfPinned(from.storage() == Storage.PINNED_HOST ? from : to, stream);
      }
    }
  }

  /** Calls that name no stream have finished with host memory when they return. */
  static void awaitIfPinned(Box box, GpuStream stream) {
    if (box.storage() == Storage.PINNED_HOST && stream.isDefault()) {
      stream.synchronize();
    }
  }

  private static void copyWithinDevice(Box from, Box to, GpuStream stream) {
    if (!from.mayOverlap(to) && !crossesLayers(from, to)) {
      enqueue(to.context(), from, to, stream.handle);
      return;
    }
    withTemporary(
        from,
        stream,
        temporary -> {
          enqueue(to.context(), from, temporary, stream.handle);
          enqueue(to.context(), temporary, to, stream.handle);
        });
  }

  /** Within one layered array the driver (580) reads from the target's layer, not the source's. */
  private static boolean crossesLayers(Box from, Box to) {
    return from.storage() == Storage.LAYERED_CUDA_ARRAY
        && from.memory().base() == to.memory().base()
        && from.region().z() != to.region().z();
  }

  /** Lends dense memory of a box's size to work on a stream, or to the graph that it captures. */
  static void withTemporary(Box like, GpuStream stream, Consumer<Box> work) {
    Shape shape = new Shape(like.extent(), 3, like.format(), Storage.DENSE);
    Box temporary = Box.all(Allocator.allocate(like.context(), shape));
    try {
      stream.keep(temporary.lifetime());
      work.accept(temporary);
    } finally {
      temporary.lifetime().close();
    }
  }

  /** Two devices' streams are not ordered with each other, so this waits for both. */
  private static void copyAcrossDevices(Box from, Box to) {
    from.context().defaultStream.synchronize();
    to.context().defaultStream.synchronize();
    Context context = to.storage() == Storage.PINNED_HOST ? from.context() : to.context();
    if (from.storage() == Storage.PINNED_HOST || to.storage() == Storage.PINNED_HOST) {
      enqueue(context, from, to, DEFAULT_STREAM);
    } else {
      try (Scratch scratch = Scratch.open()) {
        long copy = describeBoth(scratch, from, to);
        scratch.putLong(copy + CUDA_MEMCPY3D_PEER.srcContext, from.context().handle);
        scratch.putLong(copy + CUDA_MEMCPY3D_PEER.dstContext, to.context().handle);
        context.check(
            "cuMemcpy3DPeer", CuInContext.cuMemcpy3DPeer(context.handle, context.id, copy));
      }
    }
    synchronize(context, DEFAULT_STREAM);
  }

  /** Queues a copy between disjoint boxes that the caller holds. */
  static void enqueue(Context context, Box from, Box to, long stream) {
    if (from.isDense() && to.isDense()) {
      // Within the device, a flat copy is more than twice as fast as the same bytes as a box.
      long bytes = from.extent().elements() * from.format().bytes();
      context.check(
          "cuMemcpy",
          CuInContext.cuMemcpyAsync(
              context.handle, context.id, to.address(), from.address(), bytes, stream));
      return;
    }
    try (Scratch scratch = Scratch.open()) {
      long copy = describeBoth(scratch, from, to);
      context.check(
          "cuMemcpy3D", CuInContext.cuMemcpy3DAsync_v2(context.handle, context.id, copy, stream));
    }
  }

  static void synchronize(Context context, long stream) {
    context.check(
        "cuStreamSynchronize", CuInContext.cuStreamSynchronize(context.handle, context.id, stream));
  }

  private static long describeBoth(Scratch scratch, Box from, Box to) {
    long copy = newDescription(scratch, from);
    describe(scratch, copy + SOURCE, from);
    describe(scratch, copy + DESTINATION, to);
    return copy;
  }

  private static long newDescription(Scratch scratch, Box box) {
    long copy = scratch.allocate(CUDA_MEMCPY3D_PEER.SIZE);
    scratch.putLong(copy + CUDA_MEMCPY3D_PEER.WidthInBytes, box.rowBytes());
    scratch.putLong(copy + CUDA_MEMCPY3D_PEER.Height, box.extent().height());
    scratch.putLong(copy + CUDA_MEMCPY3D_PEER.Depth, box.extent().depth());
    return copy;
  }

  private static void describe(Scratch scratch, long side, Box box) {
    Memory memory = box.memory();
    if (box.storage().isArray()) {
      Region region = box.region();
      scratch.putInt(side + CUDA_MEMCPY3D_PEER.srcMemoryType, CuConst.CU_MEMORYTYPE_ARRAY);
      scratch.putLong(side + CUDA_MEMCPY3D_PEER.srcArray, memory.base());
      scratch.putLong(
          side + CUDA_MEMCPY3D_PEER.srcXInBytes, (long) region.x() * box.format().bytes());
      scratch.putLong(side + CUDA_MEMCPY3D_PEER.srcY, region.y());
      scratch.putLong(side + CUDA_MEMCPY3D_PEER.srcZ, region.z());
      return;
    }
    if (box.storage() == Storage.PINNED_HOST) {
      scratch.putInt(side + CUDA_MEMCPY3D_PEER.srcMemoryType, CuConst.CU_MEMORYTYPE_HOST);
      scratch.putLong(side + CUDA_MEMCPY3D_PEER.srcHost, box.address());
    } else {
      scratch.putInt(side + CUDA_MEMCPY3D_PEER.srcMemoryType, CuConst.CU_MEMORYTYPE_DEVICE);
      scratch.putLong(side + CUDA_MEMCPY3D_PEER.srcDevice, box.address());
    }
    // A grid of one row can be longer than the largest pitch that the driver takes.
    long pitch = box.isOneRow() ? box.rowBytes() : memory.pitch();
    scratch.putLong(side + CUDA_MEMCPY3D_PEER.srcPitch, pitch);
    scratch.putLong(side + CUDA_MEMCPY3D_PEER.srcHeight, memory.rowsPerSlice());
  }
}
