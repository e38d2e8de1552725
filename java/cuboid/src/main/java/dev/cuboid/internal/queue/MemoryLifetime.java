package dev.cuboid.internal.queue;

import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.lifetime.Holds;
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
    loan.block().spoiledBy = null;
  }

  /** Notes that work which the queue never sees, on any stream, may use this memory. */
  public void share() {
    if (loan != null) {
      loan.share();
    }
  }

  /**
   * Notes a use on a stream, and returns what that work must keep alive if it waits in the backlog
   * or in a graph.
   *
   * <p>For lent memory that is the block, and not the loan, so the block can be lent again at once:
   * the next borrower's work lines up behind this work. But a graph is launched at times that
   * nobody knows yet, so it keeps the loan, unless that was made for this very capture.
   */
  MemoryLifetime useOn(StreamQueue stream) {
    if (loan == null) {
      return this;
    } else if (stream.equals(loan.home())) {
      return loan.block();
    }
    loan.share();
    return stream.isCapturing() ? this : loan.block();
  }

  /** Marks the memory among some holds, if there is a failure. It allocates nothing. */
  static void spoil(Holds holds, @Nullable StreamFailure failure) {
    for (int i = 0; failure != null && i < holds.count(); i++) {
      if (holds.get(i) instanceof MemoryLifetime memory) {
        (memory.loan == null ? memory : memory.loan.block()).spoiledBy = failure;
      }
    }
  }
}
