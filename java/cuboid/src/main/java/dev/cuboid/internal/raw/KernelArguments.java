package dev.cuboid.internal.raw;

import static dev.cuboid.internal.natives.CuConst.CUDA_ERROR_INVALID_VALUE;
import static dev.cuboid.internal.natives.CuConst.CUDA_ERROR_NOT_FOUND;
import static dev.cuboid.internal.natives.CuConst.CUDA_SUCCESS;
import static dev.cuboid.internal.natives.CuConst.CU_LAUNCH_PARAM_BUFFER_POINTER;
import static dev.cuboid.internal.natives.CuConst.CU_LAUNCH_PARAM_BUFFER_SIZE;
import static dev.cuboid.internal.natives.CuConst.CU_LAUNCH_PARAM_END;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.natives.NativeMemory;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.pointer.HeapArray;
import dev.cuboid.internal.pointer.PointerTable;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
import dev.cuboid.jcuda.NativePointerObject;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUkernel;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays out a launch's arguments, and checks them against the kernel's parameter sizes. */
public final class KernelArguments {
  /** The most that any GPU takes as the parameters of one kernel. */
  private static final int LARGEST_PARAMETER = 32 * 1024;

  private static final int[] UNKNOWN = {};

  /** Made once, so that a launch builds no text. */
  private static final String[] NAMES =
      IntStream.range(0, 64).mapToObj(KernelArguments::spellName).toArray(String[]::new);

  private KernelArguments() {}

  /** The {@code kernelParams} of a launch. */
  public static long table(Call call, @Nullable Pointer arguments, @Nullable CUfunction function) {
    return table(call, arguments, parameterSizes(call, Pointers.target(function), false));
  }

  /** The {@code kernelParams} of a graph node, whose kernel counts if it has no function. */
  public static long table(
      Call call,
      @Nullable Pointer arguments,
      @Nullable CUfunction function,
      @Nullable CUkernel kernel) {
    if (Pointers.address(function) != 0) {
      return table(call, arguments, function);
    }
    return table(call, arguments, parameterSizes(call, Pointers.target(kernel), true));
  }

  private static long table(Call call, @Nullable Pointer arguments, int[] sizes) {
    Target table = Pointers.target(arguments);
    if (table.memory() == null) {
      return table.address();
    }
    int count = (int) Math.min(table.remaining() / Long.BYTES, LARGEST_PARAMETER);
    if (count < sizes.length) {
      throw call.refusal(
          "kernelParams", "has " + count + " arguments, but the kernel takes " + sizes.length);
    }
    if (!(table.memory() instanceof PointerTable)) {
      return PointerArguments.bytes(
          call, table, (long) count * Long.BYTES, Access.IN, "kernelParams");
    }
    // The table, a null that ends it, then a slot for each argument that is one number or pointer.
    long staged = call.scratch().allocate((2L * count + 1) * Long.BYTES);
    for (int i = 0; i < count; i++) {
      NativePointerObject element = PointerTables.element(call, table, i);
      long address = staged + (count + 1L + i) * Long.BYTES;
      if (i >= sizes.length) {
        address = unsized(call, element, name(i));
      } else if (!storeSimple(call, Pointers.target(element), sizes[i], address)) {
        address = argument(call, element, sizes[i], name(i));
      }
      call.scratch().putLong(staged + (long) i * Long.BYTES, address);
    }
    return staged;
  }

  /** The short way for the usual arguments. Returns false for any other, and does nothing. */
  private static boolean storeSimple(Call call, Target target, int size, long slot) {
    if (target.offset() != 0 || target.remaining() < size) {
      return false;
    }
    Scratch scratch = call.scratch();
    Object array = target.memory() instanceof HeapArray heap ? heap.array() : null;
    if (size == Long.BYTES && target.memory() instanceof PointerTable table) {
      scratch.putLong(slot, PointerTables.valueOf(call, (NativePointerObject) table.elements()[0]));
    } else if (size == Integer.BYTES && array instanceof int[] ints) {
      scratch.putInt(slot, ints[0]);
    } else if (size == Float.BYTES && array instanceof float[] floats) {
      scratch.putFloat(slot, floats[0]);
    } else if (size == Long.BYTES && array instanceof long[] longs) {
      scratch.putLong(slot, longs[0]);
    } else if (size == Double.BYTES && array instanceof double[] doubles) {
      scratch.putDouble(slot, doubles[0]);
    } else {
      return false;
    }
    return true;
  }

  private static long argument(
      Call call, @Nullable NativePointerObject element, int size, String name) {
    Target target = Pointers.target(element);
    // The driver would read these on the host, and crash.
    if (target.memory() == null
        && (target.address() == 0
            || element instanceof CUdeviceptr
            || !(element instanceof Pointer))) {
      throw call.refusal(
          name, "is " + element + ", but must point at the argument, as Pointer.to(argument) does");
    }
    return PointerArguments.bytes(call, target, size, Access.IN, name);
  }

  /** Passes all that an element points at, up to a limit. */
  private static long unsized(Call call, @Nullable NativePointerObject element, String name) {
    Target target = Pointers.target(element);
    long size = Math.min(target.remaining(), LARGEST_PARAMETER);
    return PointerArguments.bytes(call, target, size, Access.IN, name);
  }

  /** The {@code extra} of a launch: keys and values, among them one buffer and its size. */
  public static long extra(Call call, @Nullable Pointer extra) {
    Target table = Pointers.target(extra);
    if (table.memory() == null) {
      return table.address();
    } else if (!(table.memory() instanceof PointerTable)) {
      return PointerArguments.terminated(call, table, table.remaining(), "extra");
    }
    int count = (int) (table.remaining() / Long.BYTES);
    long staged = call.scratch().allocate((count + 2L) * Long.BYTES);
    Target buffer = Target.NULL;
    long size = 0;
    for (int i = 0; i + 1 < count; i += 2) {
      long key =
          PointerArguments.kept(call, PointerTables.element(call, table, i), "a key in extra");
      if (key == CU_LAUNCH_PARAM_END) {
        break;
      }
      NativePointerObject element = PointerTables.element(call, table, i + 1);
      long value;
      if (key == CU_LAUNCH_PARAM_BUFFER_SIZE) {
        value = sizeIn(call, element);
        size = NativeMemory.wrap(value, Long.BYTES).getLong(0);
      } else {
        value = unsized(call, element, "a value in extra");
        buffer = key == CU_LAUNCH_PARAM_BUFFER_POINTER ? Pointers.target(element) : buffer;
      }
      call.scratch().putLong(staged + (long) i * Long.BYTES, key);
      call.scratch().putLong(staged + (i + 1L) * Long.BYTES, value);
    }
    call.check(buffer, size, Access.IN, "the buffer in extra");
    return staged;
  }

  /** A {@code size_t*}. Programs also pass an {@code int[]}, which is widened. */
  private static long sizeIn(Call call, @Nullable NativePointerObject element) {
    String name = "the size in extra";
    Target target = Pointers.target(element);
    if (target.memory() instanceof HeapArray heap && heap.array() instanceof int[]) {
      return argument(call, element, Integer.BYTES, name);
    }
    return argument(call, element, Long.BYTES, name);
  }

  private static String name(int index) {
    return index < NAMES.length ? NAMES[index] : spellName(index);
  }

  private static String spellName(int index) {
    return "kernelParams[" + index + "]";
  }

  /** Asks the driver once for each handle. Drivers before CUDA 12.4 cannot tell. */
  private static int[] parameterSizes(Call call, Target handle, boolean isKernel) {
    int[] known = handle.parameterSizes;
    if (known != null) {
      return known;
    }
    long value = handle.address();
    if (value == 0) {
      return UNKNOWN;
    }
    long offset = call.scratch().allocate(Long.BYTES);
    long size = call.scratch().allocate(Long.BYTES);
    IntStream.Builder sizes = IntStream.builder();
    for (int index = 0; ; index++) {
      int result =
          isKernel
              ? Cu.cuKernelGetParamInfo(value, index, offset, size)
              : Cu.cuFuncGetParamInfo(value, index, offset, size);
      if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_NOT_FOUND) {
        known = sizes.build().toArray();
        handle.parameterSizes = known;
        return known;
      } else if (result != CUDA_SUCCESS) {
        return UNKNOWN;
      }
      sizes.add((int) call.scratch().getLong(size));
    }
  }
}
