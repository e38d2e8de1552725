package dev.cuboid;

import dev.cuboid.internal.launch.Blocks;
import dev.cuboid.internal.launch.Kind;
import dev.cuboid.internal.launch.Parameter;
import dev.cuboid.internal.launch.Signature;
import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.Scratch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code CUfunction}, with all that its launches need to know. Callers hold its program. */
final class KernelFunction {
  // The keys of cuLaunchKernel's list of extras.
  private static final long BUFFER_POINTER = 1;
  private static final long BUFFER_SIZE = 2;

  final Program program;
  final String name;
  final int mostThreads;

  /** Null for a cubin, if the driver is too old to describe it. */
  final @Nullable Signature signature;

  private final Context context;
  private final long handle;
  private volatile int sharedBytesAllowed;

  /** Most launches repeat the one before. Threads may race for this, as it is immutable. */
  private @Nullable Covering lastCovering;

  private record Covering(Extent threads, LaunchConfig config) {}

  KernelFunction(Program program, String name, long handle, @Nullable Signature known) {
    this.program = program;
    this.context = program.context;
    this.name = name;
    this.handle = handle;
    this.mostThreads = attribute(CuConst.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    this.sharedBytesAllowed = attribute(CuConst.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    this.signature = known != null ? known : askDriver();
  }

  private int attribute(int attribute) {
    return (int)
        context.obtain(
            "cuFuncGetAttribute",
            out ->
                CuInContext.cuFuncGetAttribute(context.handle, context.id, out, attribute, handle));
  }

  private @Nullable Signature askDriver() {
    List<Parameter> parameters = new ArrayList<>();
    try (Scratch scratch = Scratch.open()) {
      long offset = scratch.allocate(Long.BYTES);
      long size = scratch.allocate(Long.BYTES);
      while (true) {
        int code =
            CuInContext.cuFuncGetParamInfo(
                context.handle, context.id, handle, parameters.size(), offset, size);
        if (code == CuConst.CUDA_ERROR_INVALID_VALUE) {
          return new Signature(name, parameters, null);
        } else if (code == CuConst.CUDA_ERROR_NOT_FOUND
            || code == CuConst.CUDA_ERROR_NOT_SUPPORTED) {
          return null;
        }
        context.check("cuFuncGetParamInfo", code);
        parameters.add(
            new Parameter(
                (int) scratch.getLong(offset), (int) scratch.getLong(size), Kind.UNKNOWN));
      }
    }
  }

  /** The grid and block for at least one thread at each position of an extent. */
  LaunchConfig covering(Extent threads) {
    Covering last = lastCovering;
    if (last == null || !last.threads().equals(threads)) {
      Extent required = signature == null ? null : signature.requiredBlock();
      Extent block = required != null ? required : Blocks.choose(threads, mostThreads);
      last = new Covering(threads, LaunchConfig.covering(threads, block));
      lastCovering = last;
    }
    return last.config();
  }

  /** Checks a launch against this kernel's limits, and raises that on shared memory if need be. */
  void prepareFor(LaunchConfig config) {
    if (config.block().elements() > mostThreads) {
      throw new IllegalArgumentException(
          "kernel %s: a block of %s threads is over its limit of %d"
              .formatted(name, config.block(), mostThreads));
    }
    Extent required = signature == null ? null : signature.requiredBlock();
    if (required != null && !required.equals(config.block())) {
      throw new IllegalArgumentException(
          "kernel %s needs blocks of %s threads, not %s".formatted(name, required, config.block()));
    }
    if (config.sharedBytes() > sharedBytesAllowed) {
      allowSharedBytes(config.sharedBytes());
    }
  }

  private synchronized void allowSharedBytes(int bytes) {
    int most =
        context.attribute(CuConst.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
            - attribute(CuConst.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    if (bytes > most) {
      throw new IllegalArgumentException(
          "kernel %s: %d bytes of dynamic shared memory are over its limit of %d on this device"
              .formatted(name, bytes, most));
    }
    // Always the most, so that another name for the same function never lowers it.
    context.check(
        "cuFuncSetAttribute",
        CuInContext.cuFuncSetAttribute(
            context.handle,
            context.id,
            handle,
            CuConst.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            most));
    sharedBytesAllowed = most;
  }

  void launch(LaunchConfig config, GpuStream stream, Scratch scratch, long packed, int size) {
    Extent grid = config.grid();
    Extent block = config.block();
    int code =
        CuInContext.cuLaunchKernel(
            context.handle,
            context.id,
            handle,
            grid.width(),
            grid.height(),
            grid.depth(),
            block.width(),
            block.height(),
            block.depth(),
            config.sharedBytes(),
            stream.handle,
            0,
            size == 0 ? 0 : extras(scratch, packed, size));
    if (code != CuConst.CUDA_SUCCESS) {
      throw context.failure("cuLaunchKernel of " + name, code);
    }
  }

  /** Two pairs of key and value, a zero that ends them, and then the size that one points to. */
  private static long extras(Scratch scratch, long packed, int size) {
    long list = scratch.allocate(6 * Long.BYTES);
    long sizeAt = list + 5 * Long.BYTES;
    scratch.putLong(list, BUFFER_POINTER);
    scratch.putLong(list + Long.BYTES, packed);
    scratch.putLong(list + 2 * Long.BYTES, BUFFER_SIZE);
    scratch.putLong(list + 3 * Long.BYTES, sizeAt);
    scratch.putLong(sizeAt, size);
    return list;
  }
}
