package dev.cuboid.internal.queue;

/** Which streams have used a block of the cache of temporaries since it was lent. */
public final class Loan {
  private final MemoryLifetime block;
  private final StreamQueue home;
  private volatile boolean isShared;

  /** The block's earlier work must be ordered before the new work of {@code home}. */
  public Loan(MemoryLifetime block, StreamQueue home) {
    this.block = block;
    this.home = home;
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

  void share() {
    isShared = true;
  }
}
