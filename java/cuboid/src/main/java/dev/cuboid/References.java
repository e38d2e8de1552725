package dev.cuboid;

import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.CuLayout.CUDA_ARRAY_DESCRIPTOR;
import dev.cuboid.internal.natives.Scratch;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** What is bound to one module's texture and surface references. Each binding is a use. */
final class References implements AutoCloseable {
  private final Context context;
  private final Map<String, Holds> bound = new HashMap<>();

  References(Context context) {
    this.context = context;
  }

  /** The grid is held from the moment that the reference points at it, whatever fails later. */
  synchronized void bindTexture(String name, long reference, Grid grid, Sampling sampling) {
    try (Holds holds = hold(grid);
        Scratch scratch = Scratch.open()) {
      TexturePlan plan = TexturePlan.of(grid, sampling);
      setMemory(reference, plan, scratch);
      replace(name, holds);
      setSampling(reference, plan, scratch);
    }
  }

  synchronized void bindSurface(String name, long reference, Grid grid) {
    try (Holds holds = hold(grid)) {
      long array = ImageObject.wholeArray(grid, "a surface");
      context.check(
          "cuSurfRefSetArray",
          CuInContext.cuSurfRefSetArray(context.handle, context.id, reference, array, 0));
      replace(name, holds);
    }
  }

  private Holds hold(Grid grid) {
    context.requireSame(grid.box.context(), grid, "the program");
    Holds holds = new Holds();
    holds.add(grid.box.lifetime());
    return holds;
  }

  private void replace(String name, Holds holds) {
    Holds replaced = bound.put(name, holds.transfer());
    if (replaced != null) {
      replaced.close();
    }
  }

  private void setMemory(long reference, TexturePlan plan, Scratch scratch) {
    Box box = plan.box();
    if (box.storage().isArray()) {
      context.check(
          "cuTexRefSetArray",
          CuInContext.cuTexRefSetArray(
              context.handle,
              context.id,
              reference,
              box.memory().base(),
              CuConst.CU_TRSA_OVERRIDE_FORMAT));
      return;
    }
    long shape = scratch.allocate(CUDA_ARRAY_DESCRIPTOR.SIZE);
    scratch.putLong(shape + CUDA_ARRAY_DESCRIPTOR.Width, box.extent().width());
    scratch.putLong(shape + CUDA_ARRAY_DESCRIPTOR.Height, box.extent().height());
    scratch.putInt(shape + CUDA_ARRAY_DESCRIPTOR.Format, box.format().arrayFormat());
    scratch.putInt(shape + CUDA_ARRAY_DESCRIPTOR.NumChannels, box.format().channels());
    context.check(
        "cuTexRefSetAddress2D",
        CuInContext.cuTexRefSetAddress2D_v3(
            context.handle, context.id, reference, shape, box.address(), plan.pitch()));
  }

  private void setSampling(long reference, TexturePlan plan, Scratch scratch) {
    for (int axis = 0; axis < TexturePlan.AXES; axis++) {
      context.check(
          "cuTexRefSetAddressMode",
          CuInContext.cuTexRefSetAddressMode(
              context.handle, context.id, reference, axis, plan.addressMode(axis)));
    }
    context.check(
        "cuTexRefSetFilterMode",
        CuInContext.cuTexRefSetFilterMode(context.handle, context.id, reference, plan.filter()));
    context.check(
        "cuTexRefSetFlags",
        CuInContext.cuTexRefSetFlags(context.handle, context.id, reference, plan.flags()));
    long border = scratch.allocate(TexturePlan.BORDER_BYTES);
    plan.writeBorder(scratch, border);
    context.check(
        "cuTexRefSetBorderColor",
        CuInContext.cuTexRefSetBorderColor(context.handle, context.id, reference, border));
  }

  synchronized void forEachBound(Consumer<Lifetime> action) {
    bound.values().forEach(holds -> holds.lifetimes().forEach(action));
  }

  @Override
  public synchronized void close() {
    bound.values().forEach(Holds::close);
    bound.clear();
  }
}
