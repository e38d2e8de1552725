package dev.cuboid.internal.queue;

import dev.cuboid.internal.lifetime.Holds;
import dev.cuboid.internal.lifetime.Lifetime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work on its way to a stream. It holds the objects that the work uses, and then gives
 * the work to the driver, to the {@link Backlog}, or to the graph that the stream is capturing.
 *
 * <pre>{@code
 * try (Submission copy = stream.begin()) {
 *   copy.hold(source.lifetime());
 *   copy.hold(target.lifetime());
 *   copy.submit(() -> CopyCalls.copyFlat(context, from, to, bytes, stream.rawHandle()));
 * }
 * }</pre>
 */
public final class Submission implements AutoCloseable {
  private final StreamQueue stream;
  private final boolean isOutOfTurn;
  private final Holds holds = new Holds();
  private List<StreamQueue> partners = List.of();
  private List<MemoryLifetime> memoryOfGraph = List.of();

  Submission(StreamQueue stream, boolean isOutOfTurn) {
    this.stream = stream;
    this.isOutOfTurn = isOutOfTurn;
  }

  public StreamQueue stream() {
    return stream;
  }

  /** Keeps an object until the driver has the work, or throws if it is closed. */
  public void hold(Lifetime lifetime) {
    holds.add(lifetime);
    noteUse(lifetime);
  }

  /** Like {@link #hold}, for an object that the caller knows to be in use, even if it is closed. */
  public void holdInUse(Lifetime lifetime) {
    holds.extend(lifetime);
    noteUse(lifetime);
  }

  private void noteUse(Lifetime lifetime) {
    if (lifetime instanceof MemoryLifetime memory) {
      memory.noteUseOn(stream);
    }
  }

  /** Names the memory that a graph works on, which the graph itself keeps alive. */
  void useInGraph(List<MemoryLifetime> memory) {
    memoryOfGraph = memory;
  }

  private List<MemoryLifetime> usedMemory() {
    List<MemoryLifetime> used = new ArrayList<>(memoryOfGraph);
    for (int i = 0; i < holds.count(); i++) {
      if (holds.get(i) instanceof MemoryLifetime memory) {
        used.add(memory);
      }
    }
    return used;
  }

  boolean tryHold(Lifetime lifetime) {
    return holds.tryAdd(lifetime);
  }

  /**
   * Has the work run as if it were on another stream too: after its past, and before its future.
   */
  public void orderWith(StreamQueue other) {
    if (!stream.isOrderedWith(other) && !other.isCapturing() && !partners.contains(other)) {
      partners = Stream.concat(partners.stream(), Stream.of(other)).toList();
    }
  }

  /**
   * Returns whether the caller may give the work to the driver itself, now, in place of calling
   * {@link #submit}. That spares a launch from saving its arguments for later.
   */
  public boolean claimTurn() {
    return partners.isEmpty() && takeTurn();
  }

  /** Has work that only queues something in the driver run in its turn. */
  public void submit(Runnable work) {
    if (stream.capture != null) {
      stream.capture.orderWith(partners);
      submit(work, null);
      return;
    }
    partners.forEach(stream::follow);
    submit(work, null);
    partners.forEach(partner -> partner.follow(stream));
  }

  /** Like {@link #submit(Runnable)}, for work that waits for the stream. */
  public void submitBlocking(Runnable work) {
    submit(work, new StreamProbe(stream));
  }

  /** Returns the task if the work has to wait for its turn, and null if it has run. */
  @Nullable StreamTask submit(Runnable work, StreamTask.@Nullable Readiness readiness) {
    if (takeTurn()) {
      work.run();
      return null;
    }
    return defer(work, readiness, null);
  }

  private boolean takeTurn() {
    if (stream.capture == null && !isOutOfTurn && !stream.line.backlog.isClear(stream.line)) {
      return false;
    }
    if (stream.capture != null) {
      for (int i = 0; i < holds.count(); i++) {
        stream.capture.keep(keptFor(i));
      }
    } else if (!stream.failures.isEmpty()) {
      StreamFailure ahead = stream.failures.failureOn(stream.line, Thread.currentThread());
      stream.failures.spoil(usedMemory(), ahead);
    }
    return true;
  }

  /** Puts the work in the backlog, even if nothing is ahead of it. */
  StreamTask defer(
      Runnable work,
      StreamTask.@Nullable Readiness readiness,
      StreamTask.@Nullable Promise promise) {
    try (Holds kept = new Holds()) {
      for (int i = 0; i < holds.count(); i++) {
        kept.extend(keptFor(i));
      }
      Holds tasks = kept.transfer();
      try {
        StreamTask task = new StreamTask(stream, tasks, usedMemory(), work, readiness, promise);
        stream.line.backlog.add(task);
        return task;
      } catch (Throwable notAdded) {
        tasks.close();
        throw notAdded;
      }
    }
  }

  private Lifetime keptFor(int index) {
    Lifetime held = holds.get(index);
    return held instanceof MemoryLifetime memory ? memory.keptFor(stream) : held;
  }

  @Override
  public void close() {
    holds.close();
  }
}
