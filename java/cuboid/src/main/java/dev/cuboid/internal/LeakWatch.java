package dev.cuboid.internal;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * Notes the resources that are created and not closed during a stretch of time. Unlike a device's
 * list of open objects, it keeps those that the cleaner has freed meanwhile, so what it finds does
 * not depend on when the collector runs.
 */
public final class LeakWatch {
  private static final List<LeakWatch> RUNNING = new CopyOnWriteArrayList<>();
  private static final ThreadLocal<Boolean> IGNORING = ThreadLocal.withInitial(() -> false);

  private final Set<Object> unclosed = new LinkedHashSet<>();

  private LeakWatch() {}

  public static LeakWatch start() {
    LeakWatch watch = new LeakWatch();
    RUNNING.add(watch);
    return watch;
  }

  /** Ends the watch, and describes each leak, oldest first. */
  public synchronized List<String> stop() {
    RUNNING.remove(this);
    return unclosed.stream().map(Object::toString).toList();
  }

  /** Runs work whose resources belong to something that may rightly outlive a watch. */
  public static <T> T ignoring(Supplier<T> work) {
    boolean before = IGNORING.get();
    IGNORING.set(true);
    try {
      return work.get();
    } finally {
      IGNORING.set(before);
    }
  }

  /** Whether this thread is inside {@link #ignoring}. */
  public static boolean isIgnoring() {
    return IGNORING.get();
  }

  public static void created(Object resource) {
    for (LeakWatch watch : RUNNING) {
      synchronized (watch) {
        watch.unclosed.add(resource);
      }
    }
  }

  public static void closedByOwner(Object resource) {
    for (LeakWatch watch : RUNNING) {
      synchronized (watch) {
        watch.unclosed.remove(resource);
      }
    }
  }
}
