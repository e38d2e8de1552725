package dev.cuboid;

import java.util.Arrays;
import java.util.List;

/** The uses that one operation has begun. Closing ends them. Every launch makes one of these. */
final class Holds implements AutoCloseable {
  private static final int USUAL_COUNT = 4;

  private Lifetime[] held = new Lifetime[USUAL_COUNT];
  private int count;

  /** Throws {@link IllegalStateException} if the object is closed. */
  void add(Lifetime lifetime) {
    makeRoom();
    lifetime.acquire();
    held[count++] = lifetime;
  }

  /** Adds another use of what the caller knows to be in use, even if it is closed. */
  void extend(Lifetime lifetime) {
    makeRoom();
    lifetime.extend();
    held[count++] = lifetime;
  }

  private void makeRoom() {
    if (count == held.length) {
      held = Arrays.copyOf(held, 2 * count);
    }
  }

  List<Lifetime> lifetimes() {
    return Arrays.asList(held).subList(0, count);
  }

  /** Hands the uses over to work that outlasts the call. */
  Holds transfer() {
    Holds heir = new Holds();
    Lifetime[] empty = heir.held;
    heir.held = held;
    heir.count = count;
    held = empty;
    count = 0;
    return heir;
  }

  @Override
  public void close() {
    while (count > 0) {
      held[--count].release();
    }
  }
}
