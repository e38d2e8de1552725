package dev.cuboid.internal.queue;

import dev.cuboid.internal.Warnings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The failures of one context's tasks whose owners have not been told. {@link Backlog} states the
 * rules. The methods that settle a task allocate nothing.
 */
final class FailureLog {
  /** More would tell their owner nothing new, and a broken stream may fail every task. */
  private static final int MOST_OF_ONE_OWNER = 8;

  /** Older failures of closed streams and ended threads go to the logger instead. */
  private static final int MOST_ORPHANS = 64;

  /** The list is linked through its members. Written under the monitor, and read without it. */
  private volatile @Nullable StreamFailure oldest;

  /** Notes a failure, and returns the entry that stands for it. */
  synchronized StreamFailure add(StreamFailure failure, Throwable cause) {
    failure.causedBy(cause);
    int alike = 0;
    StreamFailure last = null;
    for (StreamFailure each = oldest; each != null; each = each.next) {
      if (each.isOn(failure.line, failure.author) && ++alike == MOST_OF_ONE_OWNER) {
        return each;
      }
      last = each;
    }
    if (last == null) {
      oldest = failure;
    } else {
      last.next = failure;
    }
    return failure;
  }

  boolean isEmpty() {
    return oldest == null;
  }

  /**
   * Marks the memory that some work uses, if that work has failed or lies behind a failure, or if
   * any of that memory is marked already. Nothing here knows which of it the work writes.
   */
  void spoil(List<MemoryLifetime> used, @Nullable StreamFailure ahead) {
    StreamFailure failure = ahead;
    for (int i = 0; failure == null && i < used.size(); i++) {
      StreamFailure earlier = used.get(i).spoiledBy;
      failure = earlier != null && !earlier.isShown && isPending(earlier) ? earlier : null;
    }
    for (int i = 0; failure != null && i < used.size(); i++) {
      used.get(i).spoiledBy = failure;
    }
  }

  /** Whether a failure's owner has yet to be told. */
  synchronized boolean isPending(StreamFailure failure) {
    StreamFailure each = oldest;
    while (each != null && !each.equals(failure)) {
      each = each.next;
    }
    return each != null;
  }

  /** The oldest failure that a thread's work on a line lies directly behind, or null. */
  @Nullable StreamFailure failureOn(Line line, Thread author) {
    if (oldest == null) {
      return null;
    }
    synchronized (this) {
      StreamFailure each = oldest;
      while (each != null && !each.isOn(line, author)) {
        each = each.next;
      }
      return each;
    }
  }

  /** The failure that keeps a future from succeeding, or null. */
  synchronized @Nullable StreamFailure obstacleToFuture(
      Line line, Thread author, @Nullable MemoryLifetime read) {
    StreamFailure found = failureOn(line, author);
    for (StreamFailure each = oldest; each != null && found == null; each = each.next) {
      if (!each.isShown && (each.isOwnedBy(line, author) || mustTell(author, read, each))) {
        found = each;
      }
    }
    return found;
  }

  /** Throws what the calling thread must be told after a wait on a line. */
  void report(Line line, @Nullable MemoryLifetime read) {
    if (oldest != null) {
      Thread thread = Thread.currentThread();
      report(
          failure -> failure.isOwnedBy(line, thread), failure -> mustTell(thread, read, failure));
    }
  }

  /** Throws what the calling thread must be told after a wait for all streams. */
  void reportAll(Line defaultLine) {
    if (oldest != null) {
      Thread thread = Thread.currentThread();
      report(
          failure ->
              failure.isOwnedBy(defaultLine, thread)
                  || (failure.line.isDefault() && failure.isShown)
                  || (failure.isOrphaned() && !failure.author.isAlive()),
          failure -> failure.isNewsTo(thread));
    }
  }

  /** Whether a failure has spoiled the memory that a thread reads, which it does not know yet. */
  private static boolean mustTell(
      Thread reader, @Nullable MemoryLifetime read, StreamFailure failure) {
    return read != null && failure.equals(read.spoiledBy) && failure.isNewsTo(reader);
  }

  /**
   * Throws and forgets the failures that are the caller's own, and throws those that concern it.
   */
  private void report(Predicate<StreamFailure> isOwn, Predicate<StreamFailure> concerns) {
    Throwable thrown = null;
    List<StreamFailure> dropped;
    synchronized (this) {
      List<StreamFailure> kept = new ArrayList<>();
      for (StreamFailure each = oldest; each != null; each = each.next) {
        if (each.line.isClosed && each.isShown) {
          continue;
        }
        boolean isForgotten = isOwn.test(each);
        if (isForgotten || concerns.test(each)) {
          thrown = thrown == null ? each.cause() : thrown;
          isForgotten &= attach(each.cause(), thrown);
        }
        if (!isForgotten) {
          kept.add(each);
        }
      }
      List<StreamFailure> orphans = kept.stream().filter(StreamFailure::isOrphaned).toList();
      dropped = orphans.subList(0, Math.max(0, orphans.size() - MOST_ORPHANS));
      kept.removeAll(dropped);
      relink(kept);
    }
    dropped.forEach(lost -> Warnings.log("Nobody waited for work that failed", lost.cause()));
    if (thrown instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (thrown instanceof Error error) {
      throw error;
    } else if (thrown != null) {
      throw new IllegalStateException("queued work failed: " + thrown, thrown);
    }
  }

  /**
   * Has a failure travel with the one that is thrown, and returns whether it does. The JVM's own
   * errors take no suppressed exceptions, and the failure must then wait for the next call.
   */
  private static boolean attach(Throwable cause, Throwable thrown) {
    if (!travelsWith(cause, thrown)) {
      thrown.addSuppressed(cause);
    }
    return travelsWith(cause, thrown);
  }

  private static boolean travelsWith(Throwable cause, Throwable thrown) {
    return cause.equals(thrown) || Arrays.asList(thrown.getSuppressed()).contains(cause);
  }

  private void relink(List<StreamFailure> failures) {
    StreamFailure next = null;
    for (int i = failures.size() - 1; i >= 0; i--) {
      failures.get(i).next = next;
      next = failures.get(i);
    }
    oldest = next;
  }
}
