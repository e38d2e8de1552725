package dev.cuboid;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.transfer.Transfers;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One life of a device's primary context, retained for as long as a device or an object uses it. A
 * reset ends that life: the handle stays, but the id changes.
 */
final class Context {
  /** The codes after which the driver refuses all further work in the context. */
  private static final Set<Integer> FAULTS =
      Set.of(
          CuConst.CUDA_ERROR_ECC_UNCORRECTABLE,
          CuConst.CUDA_ERROR_ILLEGAL_ADDRESS,
          CuConst.CUDA_ERROR_LAUNCH_TIMEOUT,
          CuConst.CUDA_ERROR_ASSERT,
          CuConst.CUDA_ERROR_HARDWARE_STACK_ERROR,
          CuConst.CUDA_ERROR_ILLEGAL_INSTRUCTION,
          CuConst.CUDA_ERROR_MISALIGNED_ADDRESS,
          CuConst.CUDA_ERROR_INVALID_ADDRESS_SPACE,
          CuConst.CUDA_ERROR_INVALID_PC,
          CuConst.CUDA_ERROR_LAUNCH_FAILED);

  /** By context id. Its monitor also guards {@link #users}. */
  private static final Map<Long, Context> RETAINED = new HashMap<>();

  final long handle;
  final long id;
  final int ordinal;
  final DeviceProperties properties;
  final Ledger ledger = new Ledger();
  final Backlog backlog = new Backlog();
  final Captures captures = new Captures();
  final GpuStream defaultStream = GpuStream.defaultOf(this);

  private final int device;
  private final AtomicReference<@Nullable DriverException> firstFault = new AtomicReference<>();
  private int users;

  private Context(long handle, long id, int ordinal, int device, DeviceProperties properties) {
    this.handle = handle;
    this.id = id;
    this.ordinal = ordinal;
    this.device = device;
    this.properties = properties;
  }

  /** Returns the device's primary context, which the caller must {@link #release}. */
  static Context retain(int ordinal) {
    DeviceProperties properties = DeviceProperties.query(ordinal);
    try (Scratch scratch = Scratch.open()) {
      long out = scratch.allocate(Long.BYTES);
      DriverException.check("cuDeviceGet", Cu.cuDeviceGet(out, ordinal));
      int device = scratch.getInt(out);
      DriverException.check("cuDevicePrimaryCtxRetain", Cu.cuDevicePrimaryCtxRetain(out, device));
      long handle = scratch.getLong(out);
      boolean keepsRetain = false;
      try {
        DriverException.check("cuCtxGetId", Cu.cuCtxGetId(handle, out));
        synchronized (RETAINED) {
          Context context =
              RETAINED.computeIfAbsent(
                  scratch.getLong(out), id -> new Context(handle, id, ordinal, device, properties));
          keepsRetain = context.users++ == 0;
          return context;
        }
      } finally {
        if (!keepsRetain) {
          Cu.cuDevicePrimaryCtxRelease_v2(device);
        }
      }
    }
  }

  /** Adds a user, unless the last one has gone. */
  void retain() {
    synchronized (RETAINED) {
      if (users == 0) {
        throw new IllegalStateException("Device " + ordinal + " is closed");
      }
      users++;
    }
  }

  void release() {
    synchronized (RETAINED) {
      if (--users > 0) {
        return;
      }
      RETAINED.remove(id);
    }
    Transfers.releaseIdleResources(handle, id);
    // A reset does not release, so this is owed even for a dead context.
    Cu.cuDevicePrimaryCtxRelease_v2(device);
  }

  /** Makes a call that writes a handle or a number to the address given, and returns that. */
  long obtain(String call, LongToIntFunction write) {
    try (Scratch scratch = Scratch.open()) {
      long out = scratch.allocate(Long.BYTES);
      check(call, write.applyAsInt(out));
      return scratch.getLong(out);
    }
  }

  int attribute(int attribute) {
    return (int)
        obtain("cuDeviceGetAttribute", out -> Cu.cuDeviceGetAttribute(out, attribute, device));
  }

  /** Throws unless {@code thing}, which lives in {@code other}, can be used with {@code user}. */
  void requireSame(Context other, Object thing, Object user) {
    if (other.ordinal != ordinal) {
      throw new IllegalArgumentException(
          "%s is on device %d, but %s is on device %d"
              .formatted(thing, other.ordinal, user, ordinal));
    } else if (other.id != id) {
      throw failure("", CuConst.CUDA_ERROR_CONTEXT_IS_DESTROYED);
    }
  }

  /** Throws unless a call in this context succeeded. */
  void check(String call, int code) {
    if (code != CuConst.CUDA_SUCCESS) {
      throw failure(call, code);
    }
  }

  RuntimeException failure(String call, int code) {
    if (code == CuConst.CUDA_ERROR_CONTEXT_IS_DESTROYED) {
      return new IllegalStateException(
          "the context of device "
              + ordinal
              + " was reset or destroyed, and its objects with it; open the device again");
    }
    if (!isFault(code)) {
      return new DriverException(call, code, "");
    }
    var fault =
        new DriverException(
            call,
            code,
            "A kernel has faulted, so the context is lost with all that it holds. Restart the"
                + " process to use this device again.");
    DriverException first = firstFault.compareAndExchange(null, fault);
    if (first != null) {
      fault.initCause(first);
    }
    return fault;
  }

  static boolean isFault(int code) {
    return FAULTS.contains(code);
  }

  /**
   * Waits for a stream, destroys something that its work uses, and returns the first failure.
   * Nobody can repeat that close, and going ahead too early would fault a kernel, so a failed wait
   * is tried again.
   */
  int destroyAfter(long stream, IntSupplier destroy) {
    int waited = CuInContext.cuStreamSynchronize(handle, id, stream);
    if (waited != CuConst.CUDA_SUCCESS) {
      waited = CuInContext.cuStreamSynchronize(handle, id, stream);
    }
    int destroyed = destroy.getAsInt();
    return waited != CuConst.CUDA_SUCCESS ? waited : destroyed;
  }

  /** Whether a code only repeats what is known: that the context is gone, or lost to a fault. */
  boolean isKnownLoss(int code) {
    return code == CuConst.CUDA_ERROR_CONTEXT_IS_DESTROYED
        || (isFault(code) && firstFault.get() != null);
  }
}
