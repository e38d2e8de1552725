package dev.cuboid;

import dev.cuboid.internal.Warnings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/**
 * Makes the grids for a job's intermediate results, and closes them all at once.
 *
 * <pre>{@code
 * try (Scope scope = gpu.newScope()) {
 *   Volume3D smooth = scope.like(scan, ElementType.FLOAT32);
 *   Ops.gaussian(scan, smooth, 2, Boundary.REFLECT);
 *   double peak = Ops.max(smooth);
 * }
 * }</pre>
 *
 * <p>Their memory comes from the device's cache of temporaries, and goes back there. So a scope in
 * a loop neither allocates nor waits for the device after its first round, as making and closing
 * other grids does. Work that is still queued on the grids finishes before their memory is used
 * again.
 *
 * <p>The grids are like any others, and may be closed early. They are on the scope's {@linkplain
 * #stream() stream}, where their zeros are queued too. A grid's first use on another stream waits
 * for all the work so far. If you give one's address to a library that works on a non-blocking
 * stream of its own, synchronize the scope's stream first, and wait for that library's work before
 * closing the scope.
 */
public final class Scope implements AutoCloseable {
  private final Device device;
  private final GpuStream stream;

  /** The latest first. Its monitor also guards {@link #isClosed}. */
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  private boolean isClosed;

  Scope(Device device, GpuStream stream) {
    this.device = device;
    this.stream = stream;
  }

  /** Returns the device that this scope's grids are on. */
  public Device device() {
    return device;
  }

  /** Returns the stream that this scope's grids are on. */
  public GpuStream stream() {
    return stream;
  }

  /**
   * Returns zeros with the extent, type, channels and storage of another grid.
   *
   * @param model a grid or a view, which is only looked at
   */
  public <G extends Grid> G like(G model) {
    return like(model, model.elementType());
  }

  /**
   * Returns zeros with the extent, channels and storage of another grid.
   *
   * @param model a grid or a view, which is only looked at
   * @param type the type of the new grid
   */
  public <G extends Grid> G like(G model, ElementType type) {
    return build(GridBuilder.like(model, device).withElementType(type));
  }

  /**
   * Returns the grid that a builder describes. It holds zeros, unless the builder is {@linkplain
   * GridBuilder#uninitialized() uninitialized}. {@link Storage#PINNED_HOST} memory is not cached,
   * but closed with the scope all the same.
   *
   * @throws IllegalArgumentException if the builder is for another GPU, or over a limit of this one
   * @throws DriverException if there is not enough free memory
   */
  public <G extends Grid> G build(GridBuilder<G> builder) {
    requireOpen();
    return own(builder.buildTemporary(stream));
  }

  /**
   * Has something else closed with this scope, such as a texture. The latest is closed first.
   *
   * @return the argument
   * @throws IllegalStateException if the scope is closed, after closing the argument
   */
  public <T extends AutoCloseable> T own(T resource) {
    Objects.requireNonNull(resource, "resource");
    synchronized (owned) {
      if (!isClosed) {
        owned.push(resource);
        return resource;
      }
    }
    Warnings.closeLogging(resource);
    throw closed();
  }

  private void requireOpen() {
    synchronized (owned) {
      if (isClosed) {
        throw closed();
      }
    }
  }

  private static IllegalStateException closed() {
    return new IllegalStateException("the Scope is closed");
  }

  /** Closes all that the scope made or owns. A failure to close is logged, and not thrown. */
  @Override
  public void close() {
    List<AutoCloseable> resources;
    synchronized (owned) {
      isClosed = true;
      resources = List.copyOf(owned);
      owned.clear();
    }
    resources.forEach(Warnings::closeLogging);
  }
}
