package dev.cuboid.internal.raw;

import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_HOST;

import dev.cuboid.internal.pointer.HeapArray;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
import dev.cuboid.internal.transfer.Buffers;
import dev.cuboid.internal.transfer.HostBox;
import dev.cuboid.internal.transfer.Rows;
import dev.cuboid.jcuda.NativePointerObject;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY3D;
import org.jspecify.annotations.Nullable;

/** The source or destination of a 3D copy, as far as it concerns host memory. */
record HostSide(
    Target start,
    Access access,
    long x,
    long y,
    long z,
    long givenPitch,
    long givenRows,
    CUDA_MEMCPY3D copy) {

  static HostSide source(CUDA_MEMCPY3D copy) {
    Target start = start(copy.srcMemoryType, copy.srcHost);
    return new HostSide(
        start,
        Access.IN,
        copy.srcXInBytes,
        copy.srcY,
        copy.srcZ,
        copy.srcPitch,
        copy.srcHeight,
        copy);
  }

  static HostSide destination(CUDA_MEMCPY3D copy) {
    Target start = start(copy.dstMemoryType, copy.dstHost);
    return new HostSide(
        start,
        Access.OUT,
        copy.dstXInBytes,
        copy.dstY,
        copy.dstZ,
        copy.dstPitch,
        copy.dstHeight,
        copy);
  }

  /** Programs reuse their structs, so a host pointer counts only if the memory type says so. */
  private static Target start(int memoryType, @Nullable Pointer host) {
    return memoryType == CU_MEMORYTYPE_HOST ? Pointers.target(host) : Target.NULL;
  }

  String name() {
    return access == Access.IN ? "srcHost" : "dstHost";
  }

  boolean isEmpty() {
    return copy.WidthInBytes == 0 || copy.Height == 0 || copy.Depth == 0;
  }

  /** The driver takes a pitch or height of zero to mean the least that holds the box. */
  private long pitch() {
    return givenPitch == 0 ? Math.addExact(x, copy.WidthInBytes) : givenPitch;
  }

  private long rows() {
    return givenRows == 0 ? Math.addExact(y, copy.Height) : givenRows;
  }

  /** Whether the driver refuses this side, since its rows or slices would overlap. */
  boolean isMalformed() {
    return (givenPitch != 0 && Long.compareUnsigned(givenPitch, x + copy.WidthInBytes) < 0)
        || (givenRows != 0 && Long.compareUnsigned(givenRows, y + copy.Height) < 0);
  }

  /** Checks the box against known memory, and returns how far from the pointer it ends. */
  long check(Call call) {
    if (start.memory() == null || isEmpty()) {
      return 0;
    }
    long end = -1;
    try {
      if ((x | y | z | givenPitch | givenRows | copy.WidthInBytes | copy.Height | copy.Depth)
          >= 0) {
        long lastRow = Math.addExact(y, copy.Height - 1);
        long lastSlice = Math.addExact(z, copy.Depth - 1);
        end = offsetOf(Math.addExact(x, copy.WidthInBytes), lastRow, lastSlice);
      }
    } catch (ArithmeticException overflow) {
      end = -1;
    }
    if (end < 0) {
      throw call.refusal(name(), "has a negative or overflowing size in " + copy);
    }
    call.check(start, end, access, name());
    return end;
  }

  private long offsetOf(long column, long row, long slice) {
    long rowIndex = Math.addExact(Math.multiplyExact(slice, rows()), row);
    return Math.addExact(Math.multiplyExact(rowIndex, pitch()), column);
  }

  /** The checked box, for a side on the Java heap. */
  HostBox box(Call call) {
    long end = check(call);
    Object array;
    long offset = offsetOf(x, y, z);
    if (start.memory() instanceof HeapArray heap) {
      array = heap.array();
      offset += start.offset();
    } else {
      array = tableValues(call, (int) ((end + Long.BYTES - 1) / Long.BYTES));
    }
    long slicePitch = copy.Depth == 1 ? pitch() * copy.Height : pitch() * rows();
    return HostBox.of(
        Buffers.wrap(array),
        new Rows(offset, pitch(), slicePitch, copy.WidthInBytes, copy.Height, copy.Depth));
  }

  /** A pointer to pointers is copied by way of an array of their values. */
  private long[] tableValues(Call call, int count) {
    long[] values = new long[count];
    for (int i = 0; i < count; i++) {
      int index = i;
      NativePointerObject element = PointerTables.element(call, start, index);
      if (access == Access.IN) {
        values[index] = PointerTables.valueOf(call, element);
      } else {
        long before = PointerTables.placeholder(element);
        values[index] = before;
        call.onSuccess(() -> PointerTables.writeBack(call, element, before, values[index]));
      }
    }
    return values;
  }

  /** The checked address, for a side that the driver reaches by itself. */
  long address(Call call) {
    long address = PointerArguments.kept(call, start, name());
    check(call);
    return address;
  }
}
