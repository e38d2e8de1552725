package dev.cuboid;

import dev.cuboid.internal.natives.CuInContext;

/**
 * A recorded sequence of launches, fills and copies, made by {@link Device#capture}, that is run
 * again with one call. It keeps the objects that it uses alive, even if they are closed.
 */
public final class GpuGraph implements AutoCloseable {
  private final long handle;
  private final Lifetime lifetime;
  private final GpuStream stream;
  private final boolean isView;

  private GpuGraph(long handle, Lifetime lifetime, GpuStream stream, boolean isView) {
    this.handle = handle;
    this.lifetime = lifetime;
    this.stream = stream;
    this.isView = isView;
  }

  static GpuGraph own(Context context, long handle, Holds used) {
    Lifetime lifetime =
        new Lifetime(
            context,
            () -> "GpuGraph",
            () -> {
              try (used) {
                return CuInContext.cuGraphExecDestroy(context.handle, context.id, handle);
              }
            });
    return new GpuGraph(handle, lifetime, context.defaultStream, false);
  }

  /** Returns a view whose launches go to a stream. It needs no closing. */
  public GpuGraph on(GpuStream stream) {
    return new GpuGraph(
        handle, lifetime, stream.checkedFor(this.stream.context, "this graph"), true);
  }

  /** Queues the whole sequence, and returns at once. */
  public void launch() {
    stream.refuseInCapture("the launch of a graph");
    try (Holds holds = stream.beginQueueing()) {
      holds.add(lifetime);
      stream.enqueue(holds, this::launchNow);
    }
  }

  private void launchNow() {
    Context context = stream.context;
    // The driver's graphs are not thread-safe.
    synchronized (lifetime) {
      context.check(
          "cuGraphLaunch",
          CuInContext.cuGraphLaunch(context.handle, context.id, handle, stream.handle));
    }
  }

  /** Destroys the graph, and frees the closed objects that only it kept alive. */
  @Override
  public void close() {
    if (!isView) {
      lifetime.close();
    }
  }
}
