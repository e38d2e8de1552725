package dev.cuboid.internal.launch;

import dev.cuboid.Extent;
import dev.cuboid.Storage;
import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.driver.StreamCalls;
import dev.cuboid.internal.driver.TextureCalls;
import dev.cuboid.internal.lifetime.Lifetime;
import dev.cuboid.internal.lifetime.Lifetime.Owner;
import dev.cuboid.internal.memory.Format;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.memory.Shape;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.signature.CuboidImage;
import dev.cuboid.internal.signature.Kind;
import java.util.function.ObjLongConsumer;

/** The driver's texture or surface object over a grid. */
public final class ImageObject {
  final GridView grid;
  final Kind kind;
  final long handle;
  final Lifetime lifetime;

  /** What a kernel reads from it. */
  final Format values;

  private final boolean isNormalized;

  private ImageObject(
      GridView grid,
      Kind kind,
      Format values,
      boolean isNormalized,
      long handle,
      ObjLongConsumer<Context> destroy) {
    this.grid = grid;
    this.kind = kind;
    this.values = values;
    this.isNormalized = isNormalized;
    this.handle = handle;
    Context context = grid.box().context();
    Shape shape = grid.box().memory().shape();
    this.lifetime =
        new Lifetime(
            context,
            Owner.USER,
            () -> kind.template + " of " + shape,
            // Unlike a free, this does not wait by itself. The default stream follows all ours.
            () ->
                StreamCalls.destroyAfter(
                    context, StreamCalls.DEFAULT_STREAM, () -> destroy.accept(context, handle)));
  }

  public static ImageObject texture(GridView grid, SamplingRules sampling) {
    return grid.box().lifetime().get(() -> createTexture(grid, sampling));
  }

  private static ImageObject createTexture(GridView grid, SamplingRules sampling) {
    TexturePlan plan = TexturePlan.of(grid, sampling);
    return new ImageObject(
        grid,
        byShape(grid, Kind.TEXTURE_2D, Kind.TEXTURE_3D, Kind.TEXTURE_LAYERED),
        plan.values(),
        sampling.normalizesCoordinates(),
        TextureCalls.createTexture(grid.box().context(), plan.texels(), plan.sampler()),
        TextureCalls::destroyTexture);
  }

  public static ImageObject surface(GridView grid) {
    return grid.box().lifetime().get(() -> createSurface(grid));
  }

  private static ImageObject createSurface(GridView grid) {
    return new ImageObject(
        grid,
        byShape(grid, Kind.SURFACE_2D, Kind.SURFACE_3D, Kind.SURFACE_LAYERED),
        grid.format(),
        false,
        TextureCalls.createSurface(grid.box().context(), wholeArray(grid, "a surface")),
        TextureCalls::destroySurface);
  }

  /** Returns the {@code CUarray}. The hardware cannot be shown just a part or a slice of one. */
  static long wholeArray(GridView grid, String user) {
    if (!grid.isWholeArray()) {
      throw new IllegalArgumentException(
          "%s needs a whole CUDA array, but this is %s; use copy(Storage.CUDA_ARRAY)"
              .formatted(user, grid));
    }
    return grid.box().memory().base();
  }

  private static Kind byShape(GridView grid, Kind flat, Kind solid, Kind layered) {
    if (grid.box().storage() == Storage.LAYERED_CUDA_ARRAY) {
      return layered;
    }
    return grid.dimensions() == 3 ? solid : flat;
  }

  /** Writes the struct that the textures and surfaces of cuboid.cuh wrap. */
  void write(Scratch scratch, long address) {
    Extent extent = grid.extent();
    scratch.putLong(address + CuboidImage.HANDLE, handle);
    scratch.putInt(address + CuboidImage.WIDTH, extent.width());
    scratch.putInt(address + CuboidImage.HEIGHT, extent.height());
    scratch.putInt(address + CuboidImage.DEPTH, extent.depth());
    scratch.putFloat(address + CuboidImage.SCALE_X, scale(extent.width()));
    scratch.putFloat(address + CuboidImage.SCALE_Y, scale(extent.height()));
    scratch.putFloat(address + CuboidImage.SCALE_Z, scale(extent.depth()));
  }

  private float scale(int length) {
    return isNormalized ? 1f / length : 1f;
  }

  /** The handle, for code that the launch does not check. */
  public long checkedHandle() {
    return lifetime.get(() -> grid.expose(handle));
  }

  public void close() {
    lifetime.close();
  }

  @Override
  public String toString() {
    return kind.template + " " + grid.extent() + " of " + grid.format();
  }
}
