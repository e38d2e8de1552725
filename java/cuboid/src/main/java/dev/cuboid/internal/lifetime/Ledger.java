package dev.cuboid.internal.lifetime;

import dev.cuboid.internal.driver.Context;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The resources of one context that are not freed yet. */
public final class Ledger {
  private final Set<Resource> live = new LinkedHashSet<>();

  private Ledger() {}

  public static Ledger of(Context context) {
    return context.part(Ledger.class, unused -> new Ledger());
  }

  synchronized void add(Resource resource) {
    live.add(resource);
  }

  synchronized void remove(Resource resource) {
    live.remove(resource);
  }

  private synchronized List<Resource> snapshot() {
    return List.copyOf(live);
  }

  public long deviceBytes() {
    return snapshot().stream().mapToLong(resource -> resource.footprint.deviceBytes()).sum();
  }

  public long pinnedBytes() {
    return snapshot().stream().mapToLong(resource -> resource.footprint.pinnedBytes()).sum();
  }

  /** Describes what the user has yet to close, oldest first. */
  public List<String> describeOpen() {
    return snapshot().stream()
        .filter(held -> held.isListed && !held.isClosed())
        .map(Resource::toString)
        .toList();
  }

  /** Frees the objects that are unreachable but were never closed. */
  public void reclaimLeaks() {
    System.gc();
    snapshot().forEach(Resource::reclaimIfLeaked);
  }
}
