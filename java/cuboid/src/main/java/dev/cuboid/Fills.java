package dev.cuboid;

import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.transfer.PatternBox;
import java.nio.ByteBuffer;

/**
 * Sets every element of a box, at the speed of the device's memory and with no kernel.
 *
 * <p>Memsets cover linear memory and patterns of up to four bytes. Otherwise a corner is set first,
 * and copies double it along each axis in turn.
 */
final class Fills {
  /** The corner is uploaded, so it is kept small enough for the direct path. */
  private static final int CORNER_BYTES = 32 * 1024;

  private Fills() {}

  static void fill(Box box, ByteBuffer element, GpuStream stream) {
    try (Holds holds = stream.beginQueueing()) {
      holds.add(box.lifetime());
      stream.enqueue(holds, () -> fillNow(box, element, stream));
      Copies.awaitIfPinned(box, stream);
    }
  }

  /** No earlier work can involve a new object, so this need not line up behind any. */
  static void zeroNew(Box box) {
    fillNow(box, box.format().newElement(), box.context().defaultStream);
    if (box.storage() == Storage.PINNED_HOST) {
      Copies.synchronize(box.context(), Copies.DEFAULT_STREAM);
    }
  }

  private static void fillNow(Box box, ByteBuffer element, GpuStream stream) {
    int period = memsetPeriod(element);
    boolean canMemset = period > 0 && !box.storage().isArray();
    Extent filled =
        canMemset ? memset(box, element, period, stream.handle) : upload(box, element, stream);
    if (box.storage() == Storage.LAYERED_CUDA_ARRAY && filled.depth() < box.extent().depth()) {
      spreadOverLayers(box, filled, stream);
    } else {
      spread(box, filled, stream.handle);
    }
  }

  /** The driver cannot copy from one layer of an array to another, so the first makes a detour. */
  private static void spreadOverLayers(Box box, Extent corner, GpuStream stream) {
    Extent size = new Extent(box.extent().width(), box.extent().height());
    Box first = box.part(0, 0, 0, size);
    spread(first, new Extent(corner.width(), corner.height()), stream.handle);
    Copies.withTemporary(
        first,
        stream,
        layer -> {
          Copies.enqueue(box.context(), first, layer, stream.handle);
          for (int z = 1; z < box.extent().depth(); z++) {
            Copies.enqueue(box.context(), layer, box.part(0, 0, z, size), stream.handle);
          }
        });
  }

  /** The widest memset unit that the element repeats, or 0 if there is none. */
  private static int memsetPeriod(ByteBuffer element) {
    int period = Math.min(element.capacity(), Integer.BYTES);
    int rest = element.capacity() - period;
    return element.slice(0, rest).equals(element.slice(period, rest)) ? period : 0;
  }

  /** Sets the whole box if its rows are evenly spaced, else its first slice. Returns which. */
  private static Extent memset(Box box, ByteBuffer element, int period, long stream) {
    Extent extent = box.extent();
    Extent filled = box.hasEvenRows() ? extent : new Extent(extent.width(), extent.height());
    long rows = (long) filled.height() * filled.depth();
    long width = box.rowBytes() / period;
    if (box.isDense()) {
      width *= rows;
      rows = 1;
    }
    long pitch = Math.max(box.memory().pitch(), width * period);
    long handle = box.context().handle;
    long id = box.context().id;
    long at = box.address();
    int code =
        switch (period) {
          case 1 ->
              CuInContext.cuMemsetD2D8Async(
                  handle, id, at, pitch, element.get(0), width, rows, stream);
          case 2 ->
              CuInContext.cuMemsetD2D16Async(
                  handle, id, at, pitch, element.getShort(0), width, rows, stream);
          default ->
              CuInContext.cuMemsetD2D32Async(
                  handle, id, at, pitch, element.getInt(0), width, rows, stream);
        };
    box.context().check("cuMemsetD2D", code);
    return filled;
  }

  private static Extent upload(Box box, ByteBuffer element, GpuStream stream) {
    int most = CORNER_BYTES / element.capacity();
    int width = Math.min(box.extent().width(), most);
    int height = Math.min(box.extent().height(), most / width);
    Extent corner =
        new Extent(width, height, Math.min(box.extent().depth(), most / width / height));
    Box target = box.part(0, 0, 0, corner);
    if (stream.isCapturing()) {
      // A graph cannot read the heap, so it gets a corner of its own to copy.
      Copies.withTemporary(
          target,
          stream,
          source -> {
            Copies.exchange(true, new PatternBox(element), source, Copies.DEFAULT_STREAM);
            Copies.enqueue(box.context(), source, target, stream.handle);
          });
    } else {
      Copies.exchange(true, new PatternBox(element), target, stream.handle);
    }
    return corner;
  }

  private static void spread(Box box, Extent corner, long stream) {
    int[] filled = {corner.width(), corner.height(), corner.depth()};
    int[] wanted = {box.extent().width(), box.extent().height(), box.extent().depth()};
    for (int axis = 0; axis < filled.length; axis++) {
      while (filled[axis] < wanted[axis]) {
        int[] sides = filled.clone();
        sides[axis] = Math.min(filled[axis], wanted[axis] - filled[axis]);
        int[] origin = new int[3];
        origin[axis] = filled[axis];
        Extent size = new Extent(sides[0], sides[1], sides[2]);
        Box target = box.part(origin[0], origin[1], origin[2], size);
        Copies.enqueue(box.context(), box.part(0, 0, 0, size), target, stream);
        filled[axis] += sides[axis];
      }
    }
  }
}
