package dev.cuboid.internal.queue;

import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.lifetime.Lifetime;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The lifetime of a grid's memory, with what the queue must remember of the work on it. */
public final class MemoryLifetime extends Lifetime {
  private final @Nullable Loan loan;

  /** A failure that may have left wrong values here. */
  volatile @Nullable StreamFailure spoiledBy;

  /** For an allocation. See {@link Lifetime} for what the functions must not reach. */
  public MemoryLifetime(
      Context context,
      Owner owner,
      Supplier<String> description,
      Footprint footprint,
      Runnable free) {
    super(context, owner, description, footprint, free);
    this.loan = null;
  }

  /** For the time that a block of the cache of temporaries is lent. */
  public MemoryLifetime(Loan loan, Owner owner, Supplier<String> description, Runnable giveBack) {
    super(loan.home().context(), owner, description, Footprint.NONE, giveBack);
    this.loan = loan;
  }

  /** Notes that work which the queue never sees, on any stream, may use this memory. */
  public void share() {
    if (loan != null) {
      loan.share();
    }
  }

  /** Notes a use on a stream, before that takes its place in the order. */
  void noteUseOn(StreamQueue stream) {
    if (loan != null && !stream.equals(loan.home())) {
      loan.share();
    }
  }

  /**
   * What work on a stream must keep alive if it waits in the backlog or in a graph.
   *
   * <p>For lent memory that is the block, and not the loan, so the block can be lent again at once:
   * the next borrower's work lines up behind this work. But a graph is launched at times that
   * nobody knows yet, so it keeps the loan, unless that was made for this very capture.
   */
  MemoryLifetime keptFor(StreamQueue stream) {
    return loan == null || (stream.isCapturing() && !stream.equals(loan.home()))
        ? this
        : loan.block();
  }
}
