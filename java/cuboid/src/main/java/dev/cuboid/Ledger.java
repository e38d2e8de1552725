package dev.cuboid;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The resources of one context that are not freed yet. */
final class Ledger {
  private final Set<Resource> live = new LinkedHashSet<>();

  synchronized void add(Resource resource) {
    live.add(resource);
  }

  synchronized void remove(Resource resource) {
    live.remove(resource);
  }

  private synchronized List<Resource> snapshot() {
    return List.copyOf(live);
  }

  long deviceBytes() {
    return snapshot().stream().mapToLong(resource -> resource.deviceBytes).sum();
  }

  long pinnedBytes() {
    return snapshot().stream().mapToLong(resource -> resource.pinnedBytes).sum();
  }

  List<String> describeOpen() {
    return snapshot().stream()
        .filter(held -> held.isListed && !held.isClosed())
        .map(Resource::toString)
        .toList();
  }

  /** Frees the objects that are unreachable but were never closed. */
  void reclaimLeaks() {
    System.gc();
    snapshot().forEach(Resource::reclaimIfLeaked);
  }
}
