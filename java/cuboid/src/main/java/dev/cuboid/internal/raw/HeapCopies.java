package dev.cuboid.internal.raw;

import static dev.cuboid.internal.natives.CuConst.CUDA_ERROR_INVALID_VALUE;
import static dev.cuboid.internal.natives.CuConst.CUDA_SUCCESS;
import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_HOST;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.transfer.HostBox;
import dev.cuboid.internal.transfer.Transfers;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUDA_MEMCPY3D;
import dev.cuboid.jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/** Runs copies that have the Java heap on a side, through the transfer engine. They all block. */
final class HeapCopies {
  private HeapCopies() {}

  static int run(Call call, CUDA_MEMCPY3D copy, @Nullable CUstream hStream) {
    HostSide source = HostSide.source(copy);
    HostSide destination = HostSide.destination(copy);
    long stream = Pointers.address(hStream);
    boolean fromHeap = source.start().isOnHeap();
    boolean toHeap = destination.start().isOnHeap();
    long descriptor = describe(call, copy);
    if (source.isEmpty()) {
      return Cu.cuMemcpy3DAsync_v2(descriptor, stream);
    }
    if ((fromHeap && source.isMalformed()) || (toHeap && destination.isMalformed())) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    if (fromHeap && toHeap) {
      return withinHeap(call, source.box(call), destination.box(call), copy, stream);
    }
    return fromHeap
        ? Transfers.upload(source.box(call), descriptor, stream)
        : Transfers.download(destination.box(call), descriptor, stream);
  }

  /** Lays the copy out with NULL in place of each pointer into the heap. */
  private static long describe(Call call, CUDA_MEMCPY3D copy) {
    CUDA_MEMCPY3D visible = Codecs.asCUDA_MEMCPY3D(copy);
    if (Pointers.target(copy.srcHost).isOnHeap()) {
      visible.srcHost = null;
    }
    if (Pointers.target(copy.dstHost).isOnHeap()) {
      visible.dstHost = null;
    }
    return new Codecs.OfCUDA_MEMCPY3D().pass(call, visible, Access.IN);
  }

  /** The engine has one side on the heap at a time, so this goes by way of native memory. */
  private static int withinHeap(
      Call call, HostBox source, HostBox destination, CUDA_MEMCPY3D copy, long stream) {
    CUDA_MEMCPY3D dense = RowCopies.row(copy.WidthInBytes);
    dense.Height = copy.Height;
    dense.Depth = copy.Depth;
    dense.srcMemoryType = CU_MEMORYTYPE_HOST;
    dense.dstMemoryType = CU_MEMORYTYPE_HOST;
    long between = call.scratch().allocate(copy.WidthInBytes * copy.Height * copy.Depth);
    dense.srcHost = Interop.wrap(new Pointer(), between);
    dense.dstHost = dense.srcHost;
    long descriptor = describe(call, dense);
    int result = Transfers.upload(source, descriptor, stream);
    return result == CUDA_SUCCESS ? Transfers.download(destination, descriptor, stream) : result;
  }
}
