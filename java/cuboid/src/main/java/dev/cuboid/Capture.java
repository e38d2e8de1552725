package dev.cuboid;

import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.Scratch;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** The recording of one graph. Relaxed mode lets any thread allocate and free meanwhile. */
final class Capture {
  private final Context context;
  private final Set<Lifetime> seen = new HashSet<>();
  private final Holds kept = new Holds();
  private boolean isOver;

  private Capture(Context context) {
    this.context = context;
  }

  static GpuGraph run(Context context, Consumer<GpuStream> work) {
    if (context.captures.isThisThreadCapturing()) {
      throw new IllegalStateException("this thread is already capturing a graph");
    }
    Capture capture = new Capture(context);
    try (Holds kept = capture.kept) {
      long graph = context.captures.during(() -> capture.record(work));
      try {
        long executable =
            context.obtain(
                "cuGraphInstantiate",
                out ->
                    CuInContext.cuGraphInstantiateWithFlags(
                        context.handle, context.id, out, graph, 0));
        return GpuGraph.own(context, executable, kept.transfer());
      } finally {
        CuInContext.cuGraphDestroy(context.handle, context.id, graph);
      }
    }
  }

  private long record(Consumer<GpuStream> work) {
    GpuStream stream = GpuStream.create(context, this);
    try (Scratch scratch = Scratch.open()) {
      long out = scratch.allocate(Long.BYTES);
      context.check(
          "cuStreamBeginCapture",
          CuInContext.cuStreamBeginCapture_v2(
              context.handle, context.id, stream.handle, CuConst.CU_STREAM_CAPTURE_MODE_RELAXED));
      boolean recorded = false;
      int ended;
      try {
        work.accept(stream);
        recorded = true;
      } finally {
        ended = end(stream, out);
        if (!recorded && ended == CuConst.CUDA_SUCCESS) {
          CuInContext.cuGraphDestroy(context.handle, context.id, scratch.getLong(out));
        }
      }
      context.check("cuStreamEndCapture", ended);
      return scratch.getLong(out);
    } finally {
      stream.endCapture();
    }
  }

  private synchronized int end(GpuStream stream, long out) {
    isOver = true;
    return CuInContext.cuStreamEndCapture(context.handle, context.id, stream.handle, out);
  }

  synchronized void keep(Lifetime used) {
    if (isOver) {
      throw new IllegalStateException("the capture is over");
    }
    if (seen.add(used)) {
      kept.extend(used);
    }
  }
}
