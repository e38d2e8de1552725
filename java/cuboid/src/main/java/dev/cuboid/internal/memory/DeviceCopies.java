package dev.cuboid.internal.memory;

import dev.cuboid.Storage;
import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.driver.CopyCalls;
import dev.cuboid.internal.driver.StreamCalls;
import dev.cuboid.internal.lifetime.Lifetime.Owner;
import dev.cuboid.internal.queue.StreamQueue;
import dev.cuboid.internal.queue.Submission;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Copies between two grids of one extent and format, in any storage, which may overlap. */
public final class DeviceCopies {
  private DeviceCopies() {}

  /**
   * Queues a copy on the stream that either grid names. It is complete on return if it goes between
   * two devices, or involves pinned memory on the default stream.
   */
  public static void copy(GridView from, GridView to) {
    StreamQueue stream = streamFor(from, to);
    queue(from.box(), to.box(), stream);
    awaitIfPinned(from.box().storage() == Storage.PINNED_HOST ? from.box() : to.box(), stream);
  }

  public static CompletableFuture<@Nullable Void> copyAsync(GridView from, GridView to) {
    StreamQueue stream = streamFor(from, to);
    stream.refuseInCapture("copyToAsync");
    queue(from.box(), to.box(), stream);
    return stream.whenDone();
  }

  private static StreamQueue streamFor(GridView from, GridView to) {
    from.stream().requireOrderedWith(to.stream(), "the source and the target");
    return from.stream().isDefault() ? to.stream() : from.stream();
  }

  /** Calls that name no stream have finished with host memory when they return. */
  static void awaitIfPinned(Box box, StreamQueue stream) {
    if (box.storage() == Storage.PINNED_HOST && stream.isDefault()) {
      stream.awaitWork();
    }
  }

  private static void queue(Box from, Box to, StreamQueue stream) {
    if (!from.extent().equals(to.extent()) || !from.format().equals(to.format())) {
      throw new IllegalArgumentException(
          "cannot copy %s of %s into %s of %s"
                  .formatted(from.extent(), from.format(), to.extent(), to.format())
              + from.format().hintFor(to.format()));
    }
    if (!from.context().equals(to.context())) {
      copyAcrossDevices(from, to, stream);
    } else if (from.overlaps(to) || crossesLayers(from, to)) {
      from.lifetime().use(() -> queueThroughTemporary(from, to, stream));
    } else {
      queueApart(from, to, stream.begin());
    }
  }

  /** Within one layered array the driver (580) reads from the target's layer, not the source's. */
  private static boolean crossesLayers(Box from, Box to) {
    return from.storage() == Storage.LAYERED_CUDA_ARRAY
        && from.memory().base() == to.memory().base()
        && from.region().z() != to.region().z();
  }

  private static void queueThroughTemporary(Box from, Box to, StreamQueue stream) {
    Shape shape = new Shape(from.extent(), 3, from.format(), Storage.DENSE);
    GridView temporary =
        TemporaryCache.of(from.context()).lend(shape, shape.rowBytes(), stream, Owner.CUBOID);
    try {
      queueApart(from, temporary.box(), stream.begin());
      queueApart(temporary.box(), to, stream.begin());
    } finally {
      temporary.close();
    }
  }

  /** Submits a copy between boxes of one context that share no byte, and closes the submission. */
  static void queueApart(Box from, Box to, Submission copy) {
    try (copy) {
      copy.hold(from.lifetime());
      copy.hold(to.lifetime());
      boolean isPitched =
          from.isLinearOnDevice() && to.isLinearOnDevice() && !(from.isDense() && to.isDense());
      if (!isPitched || !RowKernels.of(to.context()).tryCopy(from, to, copy)) {
        long stream = copy.stream().rawHandle();
        copy.submit(() -> copyByDriver(to.context(), from, to, stream));
      }
    }
  }

  private static void copyByDriver(Context context, Box from, Box to, long stream) {
    if (from.isDense() && to.isDense()) {
      CopyCalls.copyFlat(context, from.address(), to.address(), from.bytes(), stream);
    } else {
      CopyCalls.copyBox(
          context, from.asCopyEnd(), to.asCopyEnd(), from.rowBytes(), from.extent(), stream);
    }
  }

  /** Two devices' streams are not ordered with each other, so this waits for both. */
  private static void copyAcrossDevices(Box from, Box to, StreamQueue named) {
    try (Submission holds = named.begin()) {
      holds.hold(from.lifetime());
      holds.hold(to.lifetime());
      named.refuseInCapture("a copy between devices");
      named.awaitWork();
      StreamQueue source = StreamQueue.defaultOf(from.context());
      source.runAndWait("a copy between devices", from.lifetime(), source::awaitWork);
      StreamQueue.defaultOf(to.context()).awaitWork();
      Context context = to.storage() == Storage.PINNED_HOST ? from.context() : to.context();
      if (from.storage() == Storage.PINNED_HOST || to.storage() == Storage.PINNED_HOST) {
        copyByDriver(context, from, to, StreamCalls.DEFAULT_STREAM);
      } else {
        CopyCalls.copyBoxAcross(
            from.context(), from.asCopyEnd(), context, to.asCopyEnd(), to.rowBytes(), to.extent());
      }
      StreamCalls.synchronize(context, StreamCalls.DEFAULT_STREAM);
    }
  }
}
