package dev.cuboid.internal.memory;

import dev.cuboid.internal.Settings;
import dev.cuboid.internal.SpareMemory;
import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.lifetime.Lifetime.Owner;
import dev.cuboid.internal.queue.Loan;
import dev.cuboid.internal.queue.MemoryLifetime;
import dev.cuboid.internal.queue.QueueEvent;
import dev.cuboid.internal.queue.StreamQueue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One context's blocks of device memory for intermediate results. Allocating takes the driver long,
 * and freeing waits for the whole device, so scopes, operations and overlapping copies borrow here.
 *
 * <p>A block comes back as soon as its grid is closed, while the work on it may still be queued.
 * What makes that safe is the order of streams, so each idle block remembers who may have it:
 *
 * <ul>
 *   <li>After use on the <b>default stream</b>, anybody may, since all later work follows that.
 *   <li>After use on <b>one other stream</b>, that stream may at once. The block's event is
 *       recorded there. The default stream may have it too, and waits for that work. A third stream
 *       takes it only once the event is passed, and otherwise gets a new block, so that no stream
 *       is ever held up by one that it has nothing to do with.
 *   <li>After use on <b>several streams</b>, or by code that has its address, the event is recorded
 *       on the default stream. That follows them all, and makes it the first case. The same is done
 *       before the second stream's first use.
 *   <li>After use in a <b>capture</b>, the block belongs to the graph, which may run at any time.
 *       The same capture may have it again. Then it leaves the cache, and is freed with the graph.
 * </ul>
 *
 * <p>The idle blocks are bounded in bytes and in number, and the longest idle go first. All are
 * freed when any driver call runs out of memory, and when a device is closed. Users' own grids
 * never come here: nothing records their last use.
 */
public final class TemporaryCache implements SpareMemory.Keeper {
  private static final int MOST_IDLE_BLOCKS = 4096;

  /** A block serves a request of at least half its size. All requests below this size are alike. */
  private static final long SMALL_BYTES = 64 << 10;

  private final Context context;
  private final long mostIdleBytes;

  // This object's monitor guards these. Blocks are freed outside it, since that waits.
  private final TreeMap<Long, Deque<Block>> idleBySize = new TreeMap<>();
  private final Set<Block> idleByAge = new LinkedHashSet<>();
  private long idleBytes;
  private int openDevices;

  /** Its borrower, or the cache while it is idle, is the only one to touch a block. */
  private static final class Block {
    final Allocation memory;
    final long bytes;

    /** The identity of the stream that may still be working on it, or null if that is any. */
    @Nullable Object stream;

    boolean belongsToGraph;
    @Nullable QueueEvent event;

    Block(Allocation memory, long bytes) {
      this.memory = memory;
      this.bytes = bytes;
    }

    boolean fits(Shape shape) {
      return shape.isArray() ? shape.equals(memory.shape()) : !memory.shape().isArray();
    }

    boolean isInOrderWith(StreamQueue taker) {
      return stream == null || stream.equals(taker.identity());
    }

    boolean canChangeTo(StreamQueue taker) {
      return !belongsToGraph && (taker.isDefault() || (event != null && event.isPassed()));
    }

    /** Returns false if the stream is closed. */
    boolean recordEventOn(StreamQueue on) {
      if (event == null) {
        event = QueueEvent.forOrdering(on.context());
      }
      return on.tryRecord(event);
    }

    void free() {
      memory.lifetime().close();
      if (event != null) {
        event.close();
      }
    }
  }

  private TemporaryCache(Context context) {
    this.context = context;
    this.mostIdleBytes = Settings.temporariesBytes(context.info().totalMemory());
  }

  public static TemporaryCache of(Context context) {
    return context.part(TemporaryCache.class, TemporaryCache::new);
  }

  /**
   * Lends uninitialised device memory to the work of a stream, until the result is closed. The
   * caller keeps the context retained meanwhile.
   *
   * @param pitch the bytes from one row to the next; ignored for a CUDA array
   */
  public GridView lend(Shape shape, long pitch, StreamQueue stream, Owner owner) {
    Allocator.checkLimits(context, shape);
    long bytes = shape.isArray() ? shape.bytes() : Math.multiplyExact(pitch, shape.rows());
    Block idle = takeIdle(shape, bytes, stream);
    Block block =
        idle != null ? idle : new Block(Allocator.allocateBlock(context, shape, bytes), bytes);
    try {
      if (stream.isDefault() && !block.isInOrderWith(stream)) {
        // The borrower may hand the grid to any stream, without first using it on the default one.
        block.recordEventOn(stream);
      }
      Loan loan =
          new Loan(
              block.memory.lifetime(),
              stream,
              () -> block.recordEventOn(StreamQueue.defaultOf(context)));
      MemoryLifetime lifetime =
          new MemoryLifetime(loan, owner, shape::toString, () -> takeBack(block, loan));
      Allocation lent =
          new Allocation(
              context,
              lifetime,
              shape,
              block.memory.base(),
              shape.isArray() ? 0 : pitch,
              shape.extent().height());
      return GridView.owning(lent, stream);
    } catch (Throwable failure) {
      block.free();
      throw failure;
    }
  }

  private synchronized @Nullable Block takeIdle(Shape shape, long bytes, StreamQueue stream) {
    Collection<Deque<Block>> sizes =
        idleBySize.subMap(bytes, true, Math.max(2 * bytes, SMALL_BYTES), true).values();
    Block found = find(sizes, block -> block.fits(shape) && block.isInOrderWith(stream));
    if (found == null) {
      found = find(sizes, block -> block.fits(shape) && block.canChangeTo(stream));
    }
    if (found != null) {
      removeIdle(found);
    }
    return found;
  }

  /** The smallest that suits, and of those the latest, whose memory may still be in the caches. */
  private static @Nullable Block find(Collection<Deque<Block>> sizes, Predicate<Block> suits) {
    for (Deque<Block> blocks : sizes) {
      for (Block block : blocks) {
        if (suits.test(block)) {
          return block;
        }
      }
    }
    return null;
  }

  private void takeBack(Block block, Loan loan) {
    StreamQueue home = loan.home();
    boolean isReusable = false;
    try {
      isReusable = noteLastUse(block, loan);
    } catch (RuntimeException cannotRecord) {
      // Freeing is safe without the event, and reports a context that is in trouble.
    } finally {
      if (!isReusable) {
        block.free();
      }
    }
    if (isReusable) {
      addIdle(block).forEach(Block::free);
      if (home.isCapturing()) {
        home.atEndOfCapture(() -> discardIfIdle(block));
      }
    }
  }

  /** Sets who may have a block next, as the class comment says, and returns whether anybody may. */
  private static boolean noteLastUse(Block block, Loan loan) {
    StreamQueue home = loan.home();
    block.belongsToGraph = home.isCapturing();
    block.stream = home.isDefault() ? null : home.identity();
    if (home.isCapturing()) {
      return !loan.isShared();
    } else if (!loan.isShared() && (home.isDefault() || block.recordEventOn(home))) {
      return true;
    }
    block.stream = null;
    return block.recordEventOn(StreamQueue.defaultOf(home.context()));
  }

  /** Returns the blocks that must be freed to stay within the bounds, perhaps this very one. */
  private synchronized List<Block> addIdle(Block block) {
    if (openDevices == 0 || block.bytes > mostIdleBytes) {
      return List.of(block);
    }
    idleBySize.computeIfAbsent(block.bytes, size -> new ArrayDeque<>()).push(block);
    idleByAge.add(block);
    idleBytes += block.bytes;
    List<Block> surplus = new ArrayList<>();
    while (idleBytes > mostIdleBytes || idleByAge.size() > MOST_IDLE_BLOCKS) {
      Block oldest = idleByAge.iterator().next();
      removeIdle(oldest);
      surplus.add(oldest);
    }
    return surplus;
  }

  private synchronized boolean removeIdle(Block block) {
    if (!idleByAge.remove(block)) {
      return false;
    }
    Deque<Block> ofSize = Objects.requireNonNull(idleBySize.get(block.bytes));
    ofSize.remove(block);
    if (ofSize.isEmpty()) {
      idleBySize.remove(block.bytes);
    }
    idleBytes -= block.bytes;
    return true;
  }

  private boolean discardIfIdle(Block block) {
    boolean wasIdle = removeIdle(block);
    if (wasIdle) {
      block.free();
    }
    return wasIdle;
  }

  @Override
  public boolean freeSpareMemory() {
    List<Block> blocks;
    synchronized (this) {
      blocks = List.copyOf(idleByAge);
    }
    boolean freedAny = false;
    for (Block block : blocks) {
      freedAny |= discardIfIdle(block);
    }
    return freedAny;
  }

  public synchronized long idleBytes() {
    return idleBytes;
  }

  /** The cache keeps blocks only while a device is open, since they keep the context alive. */
  public synchronized void deviceOpened() {
    if (openDevices++ == 0) {
      SpareMemory.register(this);
    }
  }

  public void deviceClosed() {
    synchronized (this) {
      if (--openDevices == 0) {
        SpareMemory.unregister(this);
      }
    }
    freeSpareMemory();
  }
}
