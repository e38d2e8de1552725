package dev.cuboid;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * An object's hold on its {@link Resource}, shared with its views. Each native call that uses the
 * resource runs between {@link #acquire} and {@link #release}, so a racing close is deferred. If
 * this becomes unreachable unclosed, the resource is freed and reported as a leak.
 */
final class Lifetime {
  private static final Cleaner CLEANER = Cleaner.create();

  private final Resource resource;
  private final Cleaner.Cleanable cleanable;

  /** For a resource that holds no memory to speak of. */
  Lifetime(Context context, Supplier<String> description, IntSupplier free) {
    this(context, description, 0, 0, free);
  }

  /**
   * The caller keeps the context retained meanwhile. {@code free} returns the driver's code.
   * Neither function may capture the object that holds this.
   */
  Lifetime(
      Context context,
      Supplier<String> description,
      long deviceBytes,
      long pinnedBytes,
      IntSupplier free) {
    this(context, true, description, deviceBytes, pinnedBytes, free);
  }

  private Lifetime(
      Context context,
      boolean isUsers,
      Supplier<String> description,
      long deviceBytes,
      long pinnedBytes,
      IntSupplier free) {
    resource = new Resource(this, context, isUsers, description, deviceBytes, pinnedBytes, free);
    cleanable = CLEANER.register(this, resource::reclaimIfLeaked);
  }

  /** What is not the user's to close is never listed as open, or reported as a leak. */
  static Lifetime of(
      Context context, boolean isUsers, Supplier<String> description, IntSupplier free) {
    return new Lifetime(context, isUsers, description, 0, 0, free);
  }

  /** Begins a use, or throws {@link IllegalStateException} if closed. */
  void acquire() {
    try {
      resource.acquire();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Begins another use, closed or not. One must be running already. */
  void extend() {
    resource.extend();
  }

  boolean isClosed() {
    return resource.isClosed();
  }

  void release() {
    resource.release();
  }

  /** Runs {@code work} as one use. */
  void use(Runnable work) {
    acquire();
    try {
      work.run();
    } finally {
      release();
    }
  }

  /** Runs {@code work} as one use, and returns its result. */
  <T> T get(Supplier<T> work) {
    acquire();
    try {
      return work.get();
    } finally {
      release();
    }
  }

  void close() {
    try {
      resource.close();
      cleanable.clean();
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
