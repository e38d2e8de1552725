package dev.cuboid.internal;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Notes the resources that are created and not closed during a stretch of time. Unlike a device's
 * list of open objects, it keeps those that the cleaner has freed meanwhile, so what it finds does
 * not depend on when the collector runs.
 */
public final class LeakWatch {
  private static final List<LeakWatch> RUNNING = new CopyOnWriteArrayList<>();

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
