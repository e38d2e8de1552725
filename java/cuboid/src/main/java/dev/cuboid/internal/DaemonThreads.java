package dev.cuboid.internal;

import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Background threads that keep neither the JVM nor their creator's class loader alive. */
public final class DaemonThreads {
  private static final long KEEP_ALIVE_SECONDS = 5;

  private DaemonThreads() {}

  /** Returns a pool that starts each task at once, and whose threads end when they are idle. */
  public static Executor pool(String name) {
    return new ThreadPoolExecutor(
        0,
        Integer.MAX_VALUE,
        KEEP_ALIVE_SECONDS,
        TimeUnit.SECONDS,
        new SynchronousQueue<>(),
        work -> create(name, work));
  }

  /** Returns a thread that is not started yet. */
  public static Thread create(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }
}
