package dev.cuboid.internal;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * The last failure that the raw layer gave to a caller. The JUnit extension learns from it that a
 * test has seen its kernel's fault, although no object threw it.
 */
public final class RawFailures {
  private static final AtomicInteger LAST = new AtomicInteger();

  private RawFailures() {}

  public static void note(int code) {
    LAST.set(code);
  }

  /** Returns the last code since the previous call, or 0 if nothing has failed. */
  public static int takeLast() {
    return LAST.getAndSet(0);
  }
}
