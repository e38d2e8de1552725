package dev.cuboid;

import dev.cuboid.internal.transfer.HostBox;
import java.nio.Buffer;

/**
 * Your own arrays or buffer, seen as a volume, so that a box inside them can be copied:
 *
 * <pre>{@code
 * HostVolume scan = HostVolume.of(voxels, 700, 700, 700);
 * brick.upload(scan.region(128, 0, 256, 128, 128, 128));
 * }</pre>
 *
 * <p>It copies nothing and needs no closing. An image is a volume of depth 1. The element type and
 * the channels are those of the {@link Grid} at the other end, and are checked at each copy.
 */
public final class HostVolume {
  private final HostData data;
  private final Extent whole;
  private final Region region;

  HostVolume(HostData data, Extent whole) {
    this(data, whole, Region.all(whole));
  }

  private HostVolume(HostData data, Extent whole, Region region) {
    this.data = data;
    this.whole = whole;
    this.region = region;
  }

  /** Views a flat array of FLOAT32 values, with 1, 2 or 4 for each element. */
  public static HostVolume of(float[] data, int width, int height, int depth) {
    return flat(HostData.Flat.of(data), new Extent(width, height, depth));
  }

  /** Views a flat array of 8-bit values, with 1, 2 or 4 for each element. */
  public static HostVolume of(byte[] data, int width, int height, int depth) {
    return flat(HostData.Flat.of(data), new Extent(width, height, depth));
  }

  /** Views a flat array of 16-bit values, with 1, 2 or 4 for each element. */
  public static HostVolume of(short[] data, int width, int height, int depth) {
    return flat(HostData.Flat.of(data), new Extent(width, height, depth));
  }

  /** Views a flat array of 32-bit integer values, with 1, 2 or 4 for each element. */
  public static HostVolume of(int[] data, int width, int height, int depth) {
    return flat(HostData.Flat.of(data), new Extent(width, height, depth));
  }

  /** Views a flat array of FLOAT64 values, with 1, 2 or 4 for each element. */
  public static HostVolume of(double[] data, int width, int height, int depth) {
    return flat(HostData.Flat.of(data), new Extent(width, height, depth));
  }

  /**
   * Views what lies between a buffer's position and limit now. A {@code ByteBuffer} may hold any
   * element type, in the byte order that it is set to.
   */
  public static HostVolume of(Buffer data, int width, int height, int depth) {
    return flat(HostData.Flat.ofBuffer(data), new Extent(width, height, depth));
  }

  private static HostVolume flat(HostData.Flat data, Extent extent) {
    int most = Format.MAX_CHANNELS * (data.holdsAnyType() ? Double.BYTES : 1);
    if (!HostData.divides(data.values().remaining(), extent.elements(), most)) {
      throw new IllegalArgumentException(
          "%s does not fit %s (%d elements of 1, 2 or 4 channels)"
              .formatted(data, extent, extent.elements()));
    }
    return new HostVolume(data, extent);
  }

  /**
   * Views an image kept as rows, such as a {@code short[][]} indexed {@code [y][x]}.
   *
   * @throws IllegalArgumentException naming the first row that is null or unlike the others
   */
  public static HostVolume ofRows(Object[] rows, int width) {
    Extent extent = new Extent(width, rows.length);
    return new HostVolume(NestedArrays.ofRows(rows, extent).checkedForAnyFormat(extent), extent);
  }

  /**
   * Views a volume kept as slices. Each is a flat array, as in an ImageJ stack, or an array of
   * rows, as in a {@code float[][][]} indexed {@code [z][y][x]}.
   *
   * @throws IllegalArgumentException naming the first slice or row that is null or unlike the
   *     others
   */
  public static HostVolume ofSlices(Object[] slices, int width, int height) {
    Extent extent = new Extent(width, height, slices.length);
    return new HostVolume(
        NestedArrays.ofSlices(slices, extent).checkedForAnyFormat(extent), extent);
  }

  /** Returns the size of this view. */
  public Extent extent() {
    return region.extent();
  }

  /**
   * Returns a view of a box inside this one.
   *
   * @throws IndexOutOfBoundsException if the box does not lie inside
   */
  public HostVolume region(int x, int y, int z, int width, int height, int depth) {
    return new HostVolume(data, whole, region.part(x, y, z, new Extent(width, height, depth)));
  }

  /** Returns a view of a rectangle in the first slice. */
  public HostVolume region(int x, int y, int width, int height) {
    return region(x, y, 0, width, height, 1);
  }

  /** The host side of a copy with a box of the given extent and format. */
  HostBox boxFor(Extent extent, Format format, boolean writes) {
    if (!extent.equals(extent())) {
      throw new IllegalArgumentException(
          "a host volume of %s does not fit %s".formatted(extent(), extent));
    }
    return data.box(whole, region, format, writes);
  }

  @Override
  public String toString() {
    return "HostVolume " + extent();
  }
}
