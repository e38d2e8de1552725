package dev.cuboid;

import dev.cuboid.internal.launch.CuboidImage;
import dev.cuboid.internal.launch.Kind;
import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.CuLayout.CUDA_RESOURCE_DESC;
import dev.cuboid.internal.natives.CuLayout.CUDA_TEXTURE_DESC;
import dev.cuboid.internal.natives.Scratch;

/** The driver's texture or surface object over a grid, whose memory the caller holds at first. */
final class ImageObject {
  final Box box;
  final Kind kind;
  final long handle;
  final Lifetime lifetime;

  /** What a kernel reads from it. */
  final Format values;

  private final boolean isNormalized;

  private interface Destroy {
    int call(long context, long contextId, long handle);
  }

  private ImageObject(
      Box box, Kind kind, Format values, boolean isNormalized, long handle, Destroy destroy) {
    this.box = box;
    this.kind = kind;
    this.values = values;
    this.isNormalized = isNormalized;
    this.handle = handle;
    Context context = box.context();
    Shape shape = box.memory().shape();
    this.lifetime =
        new Lifetime(
            context,
            () -> kind.template + " of " + shape,
            // Unlike a free, this does not wait by itself. The default stream follows all ours.
            () ->
                context.destroyAfter(
                    Copies.DEFAULT_STREAM, () -> destroy.call(context.handle, context.id, handle)));
  }

  static ImageObject texture(Grid grid, Sampling sampling) {
    TexturePlan plan = TexturePlan.of(grid, sampling);
    Context context = grid.box.context();
    try (Scratch scratch = Scratch.open()) {
      long resource = describe(scratch, grid.box, plan.pitch());
      long texture = scratch.allocate(CUDA_TEXTURE_DESC.SIZE);
      for (int axis = 0; axis < TexturePlan.AXES; axis++) {
        long field = texture + CUDA_TEXTURE_DESC.addressMode + (long) axis * Integer.BYTES;
        scratch.putInt(field, plan.addressMode(axis));
      }
      scratch.putInt(texture + CUDA_TEXTURE_DESC.filterMode, plan.filter());
      scratch.putInt(texture + CUDA_TEXTURE_DESC.flags, plan.flags());
      plan.writeBorder(scratch, texture + CUDA_TEXTURE_DESC.borderColor);
      long handle =
          context.obtain(
              "cuTexObjectCreate",
              out ->
                  CuInContext.cuTexObjectCreate(
                      context.handle, context.id, out, resource, texture, 0));
      return new ImageObject(
          grid.box,
          byShape(grid, Kind.TEXTURE_2D, Kind.TEXTURE_3D, Kind.TEXTURE_LAYERED),
          plan.values(),
          sampling.normalizesCoordinates,
          handle,
          CuInContext::cuTexObjectDestroy);
    }
  }

  static ImageObject surface(Grid grid) {
    wholeArray(grid, "a surface");
    Context context = grid.box.context();
    try (Scratch scratch = Scratch.open()) {
      long resource = describe(scratch, grid.box, 0);
      long handle =
          context.obtain(
              "cuSurfObjectCreate",
              out -> CuInContext.cuSurfObjectCreate(context.handle, context.id, out, resource));
      return new ImageObject(
          grid.box,
          byShape(grid, Kind.SURFACE_2D, Kind.SURFACE_3D, Kind.SURFACE_LAYERED),
          grid.box.format(),
          false,
          handle,
          CuInContext::cuSurfObjectDestroy);
    }
  }

  /** Returns the {@code CUarray}. The hardware cannot be shown just a part or a slice of one. */
  static long wholeArray(Grid grid, String user) {
    if (!grid.isWholeArray()) {
      throw new IllegalArgumentException(
          "%s needs a whole CUDA array, but this is %s; use copy(Storage.CUDA_ARRAY)"
              .formatted(user, grid));
    }
    return grid.box.memory().base();
  }

  private static Kind byShape(Grid grid, Kind flat, Kind solid, Kind layered) {
    if (grid.storage() == Storage.LAYERED_CUDA_ARRAY) {
      return layered;
    }
    return grid instanceof Volume3D ? solid : flat;
  }

  private static long describe(Scratch scratch, Box box, long pitch) {
    long at = scratch.allocate(CUDA_RESOURCE_DESC.SIZE);
    if (box.storage().isArray()) {
      scratch.putInt(at + CUDA_RESOURCE_DESC.resType, CuConst.CU_RESOURCE_TYPE_ARRAY);
      scratch.putLong(at + CUDA_RESOURCE_DESC.res_array_hArray, box.memory().base());
      return at;
    }
    scratch.putInt(at + CUDA_RESOURCE_DESC.resType, CuConst.CU_RESOURCE_TYPE_PITCH2D);
    scratch.putLong(at + CUDA_RESOURCE_DESC.res_pitch2D_devPtr, box.address());
    scratch.putInt(at + CUDA_RESOURCE_DESC.res_pitch2D_format, box.format().arrayFormat());
    scratch.putInt(at + CUDA_RESOURCE_DESC.res_pitch2D_numChannels, box.format().channels());
    scratch.putLong(at + CUDA_RESOURCE_DESC.res_pitch2D_width, box.extent().width());
    scratch.putLong(at + CUDA_RESOURCE_DESC.res_pitch2D_height, box.extent().height());
    scratch.putLong(at + CUDA_RESOURCE_DESC.res_pitch2D_pitchInBytes, pitch);
    return at;
  }

  /** Writes the struct that the textures and surfaces of cuboid.cuh wrap. */
  void write(Scratch scratch, long address) {
    Extent extent = box.extent();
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
  long checkedHandle() {
    return box.lifetime().get(() -> lifetime.get(() -> handle));
  }

  @Override
  public String toString() {
    return kind.template + " " + box.extent() + " of " + box.format();
  }
}
