package dev.cuboid.internal.transfer;

import dev.cuboid.internal.Settings;
import org.jspecify.annotations.Nullable;

/**
 * Copies between a {@link HostBox} and anything that the driver can address.
 *
 * <p>{@code description} is the address of a {@code CUDA_MEMCPY3D}, of which the extent and the far
 * side are read. A copy follows the work on its stream, blocks until it has finished with the host
 * data, and returns the driver's code. What the host box throws is rethrown.
 */
public final class Transfers {
  private static final long CURRENT_CONTEXT = 0;

  // Read on first use, not in an initialiser, so that a bad setting is reported every time.
  private static volatile int threads;
  private static volatile long pinnedBytes;

  /** The native side's record of the {@link HostBox} methods that it calls in this class loader. */
  private static volatile long hostMethods;

  private Transfers() {}

  /** Uploads in the thread's current context. */
  public static int upload(HostBox host, long description, long stream) {
    return run(CURRENT_CONTEXT, 0, true, host, description, stream);
  }

  /** Downloads in the thread's current context. */
  public static int download(HostBox host, long description, long stream) {
    return run(CURRENT_CONTEXT, 0, false, host, description, stream);
  }

  /** Copies in a primary context, which is current for the call alone. */
  public static int run(
      long context, long contextId, boolean upload, HostBox host, long description, long stream) {
    if (threads == 0) {
      int mostThreads = Settings.transferThreads();
      pinnedBytes = Settings.transferPinnedBytes();
      hostMethods = findHostMethods();
      // Last, since it tells other threads that the rest is ready.
      threads = mostThreads;
    }
    int code = attempt(context, contextId, upload, host, description, stream, threads);
    if (host.forgetWrongThread()) {
      // No buffer tells beforehand that only its owner may touch it.
      code = attempt(context, contextId, upload, host, description, stream, 1);
    }
    host.rethrowFailure();
    return code;
  }

  private static int attempt(
      long context,
      long contextId,
      boolean upload,
      HostBox host,
      long description,
      long stream,
      int mostThreads) {
    Rows rows = host.rowsInArray;
    return copy(
        context,
        contextId,
        upload,
        host,
        hostMethods,
        host.array,
        rows.offset(),
        rows.pitch(),
        rows.slicePitch(),
        rows.width(),
        rows.height(),
        rows.depth(),
        description,
        stream,
        mostThreads,
        pinnedBytes);
  }

  private static native long findHostMethods();

  private static native int copy(
      long context,
      long contextId,
      boolean upload,
      HostBox host,
      long hostMethods,
      @Nullable Object array,
      long offset,
      long pitch,
      long slicePitch,
      long width,
      long height,
      long depth,
      long description,
      long stream,
      int threads,
      long pinnedBytes);

  /** Gives back the staging memory and streams that a primary context's copies left idle. */
  public static native int releaseIdleResources(long context, long contextId);

  /** Counts the copies so far whose host side was one flat array. */
  public static native long arrayCopies();

  /** Counts those of the {@link #arrayCopies} that native code packed, wholly or in part. */
  public static native long packedCopies();
}
