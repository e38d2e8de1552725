package dev.cuboid.benchmarks;

import java.util.Locale;

/**
 * One piece of work, timed for Cuboid, a peer and the limit. NaN stands for not measured.
 *
 * @param bytes what the work moves, to show rates in place of times; or 0
 */
record Row(
    String work,
    long bytes,
    double seconds,
    String peer,
    double peerSeconds,
    String limit,
    double limitSeconds) {

  static Row of(String work, double seconds) {
    return new Row(work, 0, seconds, "", Double.NaN, "", Double.NaN);
  }

  Row moving(long movedBytes) {
    return new Row(work, movedBytes, seconds, peer, peerSeconds, limit, limitSeconds);
  }

  Row withPeer(String name, double itsSeconds) {
    return new Row(work, bytes, seconds, name, itsSeconds, limit, limitSeconds);
  }

  Row withLimit(String name, double itsSeconds) {
    return new Row(work, bytes, seconds, peer, peerSeconds, name, itsSeconds);
  }

  /** As a row of a Markdown table. */
  @Override
  public String toString() {
    boolean hasPeer = !Double.isNaN(peerSeconds);
    boolean hasLimit = !Double.isNaN(limitSeconds);
    return String.format(
        Locale.ROOT,
        "| %-38s | %10s | %-18s | %6s | %-18s | %4s |",
        work,
        figure(seconds),
        hasPeer ? peer + " " + figure(peerSeconds) : "",
        hasPeer ? String.format(Locale.ROOT, "%.2fx", peerSeconds / seconds) : "",
        hasLimit ? limit + " " + figure(limitSeconds) : "",
        hasLimit ? Math.round(100 * limitSeconds / seconds) + "%" : "");
  }

  private String figure(double time) {
    if (bytes > 0) {
      return String.format(Locale.ROOT, "%.1f GB/s", bytes / time / 1e9);
    } else if (time < 1e-3) {
      return String.format(Locale.ROOT, "%.1f us", time * 1e6);
    }
    return String.format(Locale.ROOT, time < 0.1 ? "%.2f ms" : "%.0f ms", time * 1e3);
  }
}
