package dev.cuboid;

import java.util.ArrayList;
import java.util.List;

/** The uses that one operation has begun. Closing ends them. */
final class Holds implements AutoCloseable {
  private final List<Lifetime> held = new ArrayList<>();

  /** Throws {@link IllegalStateException} if the object is closed. */
  void add(Lifetime lifetime) {
    lifetime.acquire();
    held.add(lifetime);
  }

  /** Adds another use of what the caller knows to be in use, even if it is closed. */
  void extend(Lifetime lifetime) {
    lifetime.extend();
    held.add(lifetime);
  }

  List<Lifetime> lifetimes() {
    return held;
  }

  /** Hands the uses over to work that outlasts the call. */
  Holds transfer() {
    Holds heir = new Holds();
    heir.held.addAll(held);
    held.clear();
    return heir;
  }

  @Override
  public void close() {
    for (int last = held.size() - 1; last >= 0; last--) {
      held.remove(last).release();
    }
  }
}
