package dev.cuboid.internal;

/** What copies, launches and operations say alike about streams. */
public final class Streams {
  private Streams() {}

  /** The message for two parties to a call that name different streams, neither the default. */
  public static String conflict(String parties) {
    return parties
        + " name different streams, which are not ordered with each other; take both on(stream)"
        + " of one, and let that waitFor an event of the other if it has work on them";
  }
}
