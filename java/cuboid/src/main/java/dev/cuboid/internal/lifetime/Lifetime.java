package dev.cuboid.internal.lifetime;

import dev.cuboid.internal.driver.Context;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.Supplier;

/**
 * Decides when something that the driver made is freed. An object and its views share one.
 *
 * <p>Three things must never happen, and each has its rule here.
 *
 * <ul>
 *   <li><b>A call reaches the driver with a freed handle</b>, because another thread closed the
 *       object meanwhile. So every call runs between {@link #acquire} and {@link #release}, which
 *       count its use. {@link #close} only refuses new uses, and whoever ends the last use frees. A
 *       close therefore never waits for another thread.
 *   <li><b>An object that nobody closed holds the GPU's memory forever.</b> So when a lifetime
 *       becomes unreachable, a cleaner frees the resource and logs the leak. For that to work, the
 *       functions given to the constructor must not reach the lifetime, nor the object that has it.
 *   <li><b>The context is destroyed under a living object.</b> So each resource retains its context
 *       until it is freed.
 * </ul>
 *
 * <p>A use covers the time until the driver has been given the work, and not the work itself: a
 * kernel may still be running when its arguments' uses end. Freeing is safe then only because the
 * driver's own frees wait for the device. Whatever is destroyed without such a wait must wait
 * first, and memory that is reused without being freed needs the events of the cache of
 * temporaries.
 */
public class Lifetime {
  private static final Cleaner CLEANER = Cleaner.create();

  private final Resource resource;
  private final Cleaner.Cleanable cleanable;

  /** Who must close the resource. */
  public enum Owner {
    /** Until then it is listed as open, and forgetting it is reported as a leak. */
    USER,
    CUBOID
  }

  /** The memory that a resource holds. */
  public record Footprint(long deviceBytes, long pinnedBytes) {
    public static final Footprint NONE = new Footprint(0, 0);
  }

  /** For a resource that holds no memory to speak of. */
  public Lifetime(Context context, Owner owner, Supplier<String> description, Runnable free) {
    this(context, owner, description, Footprint.NONE, free);
  }

  /** The caller keeps the context retained meanwhile. What {@code free} throws is logged. */
  @SuppressWarnings("this-escape") // The resource and the cleaner only watch for its collection.
  protected Lifetime(
      Context context,
      Owner owner,
      Supplier<String> description,
      Footprint footprint,
      Runnable free) {
    resource = new Resource(this, context, owner, description, footprint, free);
    cleanable = CLEANER.register(this, resource::reclaimIfLeaked);
  }

  /** Begins a use, or throws {@link IllegalStateException} if closed. */
  public final void acquire() {
    if (!tryAcquire()) {
      throw resource.closedFailure();
    }
  }

  /** Begins a use unless closed, and returns whether it did. */
  final boolean tryAcquire() {
    try {
      return resource.tryAcquire();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Begins another use, closed or not. One must be running already. */
  final void extend() {
    resource.extend();
  }

  public final boolean isClosed() {
    return resource.isClosed();
  }

  /** Ends a use. If it was the last one of a closed resource, this frees that. It never throws. */
  public final void release() {
    resource.release();
  }

  /** Runs {@code work} as one use. */
  public final void use(Runnable work) {
    acquire();
    try {
      work.run();
    } finally {
      release();
    }
  }

  /** Runs {@code work} as one use, and returns its result. */
  public final <T> T get(Supplier<T> work) {
    acquire();
    try {
      return work.get();
    } finally {
      release();
    }
  }

  /** Refuses new uses, and frees the resource as soon as none is running. */
  public final void close() {
    try {
      resource.close();
      cleanable.clean();
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
