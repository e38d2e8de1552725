package dev.cuboid.internal.raw;

import dev.cuboid.jcuda.Pointer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Tracks the size and lifetime of host memory that the driver allocates or registers. */
public final class HostMemory {
  /** Keeps registered buffers from being collected, by address. */
  private static final Map<Long, Target> REGISTERED = new ConcurrentHashMap<>();

  private HostMemory() {}

  /** The out-parameter of an allocation that the host can reach. */
  public static long allocated(Call call, Pointer result, long bytes) {
    long slot = call.scratch().allocate(Long.BYTES);
    call.onSuccess(
        () -> {
          long address = call.scratch().getLong(slot);
          Pointers.assign(result, address == 0 ? Target.NULL : Target.allocation(address, bytes));
        });
    return slot;
  }

  /** The argument of a call that frees. Pointers derived from it stop working too. */
  public static long freed(Call call, Pointer pointer) {
    if (Pointers.target(pointer).memory() instanceof NativeBlock block) {
      call.onSuccess(block::markFreed);
    }
    return PointerArguments.kept(call, pointer, "the pointer");
  }

  public static long registered(Call call, Pointer pointer, long bytes) {
    Target target = Pointers.target(pointer);
    long address = PointerArguments.kept(call, target, "p");
    target.check(call, bytes, Access.IN, "p");
    call.onSuccess(() -> REGISTERED.put(address, target));
    return address;
  }

  public static long unregistered(Call call, Pointer pointer) {
    long address = PointerArguments.kept(call, pointer, "p");
    call.onSuccess(() -> REGISTERED.remove(address));
    return address;
  }
}
