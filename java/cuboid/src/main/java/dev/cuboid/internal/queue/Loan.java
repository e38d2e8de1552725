package dev.cuboid.internal.queue;

/** Which streams have used a block of the cache of temporaries since it was lent. */
public final class Loan {
  private final MemoryLifetime block;
  private final StreamQueue home;
  private final Runnable barrier;
  private volatile boolean isShared;

  /**
   * The block's earlier work must be ordered before the new work of {@code home}.
   *
   * @param barrier puts the later work of every stream behind all earlier work
   */
  public Loan(MemoryLifetime block, StreamQueue home, Runnable barrier) {
    this.block = block;
    this.home = home;
    this.barrier = barrier;
  }

  MemoryLifetime block() {
    return block;
  }

  /** The stream that the block was lent to. */
  public StreamQueue home() {
    return home;
  }

  /** Whether any other stream may have work on the block too. */
  public boolean isShared() {
    return isShared;
  }

  /**
   * Must come before another stream's work is queued. The home stream may still hold the last
   * borrower's work, or this grid's zeros, and the user cannot know that there is something to wait
   * for.
   */
  void share() {
    if (isShared) {
      return;
    }
    synchronized (this) {
      if (!isShared && !home.isDefault() && !home.isCapturing()) {
        barrier.run();
      }
      isShared = true;
    }
  }
}
