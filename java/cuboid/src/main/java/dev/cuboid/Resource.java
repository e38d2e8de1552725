package dev.cuboid;

import dev.cuboid.internal.LeakWatch;
import dev.cuboid.internal.Settings;
import dev.cuboid.internal.natives.CuConst;
import java.lang.System.Logger.Level;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Something that the driver made for us. It is freed once, when it is closed and no call uses it.
 * It must not reach its {@link Lifetime} strongly, or a leak could never be found.
 */
final class Resource {
  private static final int CLOSED = Integer.MIN_VALUE;

  final long deviceBytes;
  final long pinnedBytes;

  /** Whether the user must close this, and did not make it as a part of an attachment. */
  final boolean isListed;

  /** Whether it is the user who must close this. */
  private final boolean isUsers;

  private final Context context;
  private final Supplier<String> description;
  private final IntSupplier free;
  private final WeakReference<Lifetime> owner;
  private final @Nullable Throwable origin;

  /** The running uses, plus {@link #CLOSED} once closed. */
  private final AtomicInteger state = new AtomicInteger();

  Resource(
      Lifetime owner,
      Context context,
      boolean isUsers,
      Supplier<String> description,
      long deviceBytes,
      long pinnedBytes,
      IntSupplier free) {
    this.owner = new WeakReference<>(owner);
    this.context = context;
    this.isUsers = isUsers;
    this.isListed = isUsers && !LeakWatch.isIgnoring();
    this.description = description;
    this.deviceBytes = deviceBytes;
    this.pinnedBytes = pinnedBytes;
    this.free = free;
    this.origin = Settings.trackAllocations() ? new Throwable() : null;
    context.retain();
    context.ledger.add(this);
    if (isListed) {
      LeakWatch.created(this);
    }
  }

  void acquire() {
    if (state.getAndUpdate(uses -> uses < 0 ? uses : uses + 1) < 0) {
      throw new IllegalStateException(description.get() + " is closed");
    }
  }

  void extend() {
    state.incrementAndGet();
  }

  void release() {
    if (state.decrementAndGet() == CLOSED) {
      free();
    }
  }

  void close() {
    LeakWatch.closedByOwner(this);
    freeOnceUnused();
  }

  private void freeOnceUnused() {
    if (state.getAndUpdate(uses -> uses | CLOSED) == 0) {
      free();
    }
  }

  boolean isClosed() {
    return state.get() < 0;
  }

  /** Synchronized, so that a thread short of memory waits for the cleaner's thread to finish. */
  synchronized void reclaimIfLeaked() {
    if (owner.refersTo(null) && !isClosed()) {
      String hint = origin != null ? "" : "; -D" + Settings.TRACK_ALLOCATIONS + "=true shows where";
      if (isUsers) {
        warn("Freed an object that was never closed: " + this + hint);
      }
      freeOnceUnused();
    }
  }

  /** Never throws: that would hide an earlier error, or land in an unrelated call. */
  private void free() {
    try {
      int code = free.getAsInt();
      if (code != CuConst.CUDA_SUCCESS && !context.isKnownLoss(code)) {
        warn(String.valueOf(context.failure("Freeing " + description.get(), code).getMessage()));
      }
    } finally {
      context.ledger.remove(this);
      context.release();
    }
  }

  private static void warn(String message) {
    System.getLogger("dev.cuboid").log(Level.WARNING, message);
  }

  @Override
  public String toString() {
    if (origin == null) {
      return description.get();
    }
    return Arrays.stream(origin.getStackTrace())
        .dropWhile(frame -> frame.getClassName().matches("dev\\.cuboid\\.[^.]+"))
        .map(frame -> "\n\tat " + frame)
        .collect(Collectors.joining("", description.get() + ", created", ""));
  }
}
