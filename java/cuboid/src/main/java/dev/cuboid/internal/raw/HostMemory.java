package dev.cuboid.internal.raw;

import static dev.cuboid.internal.natives.CuConst.CUDA_SUCCESS;
import static dev.cuboid.internal.natives.CuConst.CU_POINTER_ATTRIBUTE_MEMORY_TYPE;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.pointer.NativeBlock;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
import dev.cuboid.jcuda.NativePointerObject;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdevice;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Tracks the size and lifetime of host memory that the driver allocates or registers. */
public final class HostMemory {
  /** Pinned and managed memory, by address. */
  private static final Map<Long, NativeBlock> ALLOCATED = new ConcurrentHashMap<>();

  /** Keeps registered buffers from being collected, by address. */
  private static final Map<Long, Target> REGISTERED = new ConcurrentHashMap<>();

  private HostMemory() {}

  /** The out-parameter of an allocation that the host can reach. */
  public static long allocated(Call call, Pointer result, long bytes) {
    long slot = call.scratch().allocate(Long.BYTES);
    call.onSuccess(() -> Pointers.assign(result, track(call.scratch().getLong(slot), bytes)));
    return slot;
  }

  private static Target track(long address, long bytes) {
    if (address == 0) {
      return Target.NULL;
    }
    NativeBlock block = new NativeBlock(bytes, null);
    NativeBlock former = ALLOCATED.put(address, block);
    if (former != null) {
      former.markFreed();
    }
    return Target.of(address, block);
  }

  /** The argument of a call that frees. Every pointer into that memory stops working. */
  public static long freed(Call call, Pointer pointer) {
    Target target = Pointers.target(pointer);
    // Freeing twice is the driver's error to report, unless the address has a new owner by now.
    if (target.isFreed() && !ALLOCATED.containsKey(target.address())) {
      return target.address();
    }
    long address = PointerArguments.kept(call, target, "the pointer");
    NativeBlock block = ALLOCATED.get(address);
    if (block != null) {
      call.onSuccess(() -> forget(address, block));
    }
    return address;
  }

  private static void forget(long address, NativeBlock block) {
    block.markFreed();
    ALLOCATED.remove(address, block);
  }

  public static long registered(Call call, Pointer pointer, long bytes) {
    Target target = Pointers.target(pointer);
    long address = PointerArguments.kept(call, pointer, bytes, Access.IN, "p");
    call.onSuccess(() -> REGISTERED.put(address, target));
    return address;
  }

  public static long unregistered(Call call, Pointer pointer) {
    long address = PointerArguments.kept(call, pointer, "p");
    call.onSuccess(() -> REGISTERED.remove(address));
    return address;
  }

  /** The context that a call may end, and its memory with it. */
  public static long ending(Call call, NativePointerObject context) {
    call.afterwards(HostMemory::forgetWhatEnded);
    return Pointers.address(context);
  }

  /** The device whose primary context a call may end. */
  public static int ending(Call call, CUdevice device) {
    return (int) ending(call, (NativePointerObject) device);
  }

  /** Asks the driver, which alone knows whether a release was the last, and what it freed. */
  public static void forgetWhatEnded() {
    ALLOCATED.forEach(
        (address, block) -> {
          if (isUnknownToDriver(address)) {
            forget(address, block);
          }
        });
    REGISTERED.keySet().removeIf(HostMemory::isUnknownToDriver);
  }

  private static boolean isUnknownToDriver(long address) {
    try (Scratch scratch = Scratch.open()) {
      long type = scratch.allocate(Integer.BYTES);
      return attribute(scratch, type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) == CUDA_SUCCESS
          && scratch.getInt(type) == 0;
    }
  }

  /** As {@code cuPointerGetAttribute}, but unknown memory gives a zero and not an error. */
  public static int attribute(Scratch scratch, long result, int attribute, long address) {
    long attributes = scratch.allocate(Integer.BYTES);
    long results = scratch.allocate(Long.BYTES);
    scratch.putInt(attributes, attribute);
    scratch.putLong(results, result);
    return Cu.cuPointerGetAttributes(1, attributes, results, address);
  }
}
