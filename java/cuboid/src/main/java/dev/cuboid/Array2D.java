package dev.cuboid;

/**
 * An image on the GPU. Pixel (x, y) of a flat array is at {@code x + width * y}.
 *
 * <pre>{@code
 * try (Array2D image = Array2D.of(gpu, pixels, width, height)) {
 *   float[] tile = image.region(8, 8, 64, 64).toFloatArray();
 * }
 * }</pre>
 *
 * @see Grid
 */
public final class Array2D extends Grid {

  private Array2D(Device device, Box box) {
    super(device, box);
  }

  Array2D(Grid whole, Box box, GpuStream stream) {
    super(whole, box, stream);
  }

  /** Uploads a flat array of {@code width * height} floats into new pitched memory. */
  public static Array2D of(Device device, float[] pixels, int width, int height) {
    return builder(device, width, height).buildFrom(HostData.Flat.of(pixels));
  }

  /** Uploads {@code height} rows of {@code width} floats, indexed {@code [y][x]}. */
  public static Array2D of(Device device, float[][] rows, int width, int height) {
    Extent extent = new Extent(width, height);
    return builder(device, width, height).buildFrom(NestedArrays.ofRows(rows, extent));
  }

  /** Returns an image of float zeros in pitched memory. */
  public static Array2D zeros(Device device, int width, int height) {
    return builder(device, width, height).build();
  }

  /**
   * Returns zeros with the device, extent, type, channels and storage of another image. A slice of
   * a layered array gives a plain CUDA array.
   */
  public static Array2D like(Array2D other) {
    Storage storage = other.storage().isArray() ? Storage.CUDA_ARRAY : other.storage();
    return builder(other.device(), other.shape(storage)).build();
  }

  /** Starts an image of any type, channels and storage. */
  public static GridBuilder<Array2D> builder(Device device, int width, int height) {
    return builder(device, new Extent(width, height));
  }

  /**
   * Starts an image of any type, channels and storage.
   *
   * @throws IllegalArgumentException if the extent's depth is not 1
   */
  public static GridBuilder<Array2D> builder(Device device, Extent extent) {
    if (extent.depth() != 1) {
      throw new IllegalArgumentException("an Array2D has depth 1, but the extent is " + extent);
    }
    return builder(device, new Shape(extent, 2, Format.FLOAT, Storage.PITCHED));
  }

  private static GridBuilder<Array2D> builder(Device device, Shape shape) {
    return new GridBuilder<>(device, shape, Array2D::new);
  }

  /**
   * Returns a view of a rectangle. It shares this image's memory, and needs no closing.
   *
   * @throws IndexOutOfBoundsException if the rectangle does not lie inside
   */
  public Array2D region(int x, int y, int width, int height) {
    return new Array2D(this, box.part(x, y, 0, new Extent(width, height)), stream());
  }

  /**
   * Sets all elements from rows, indexed {@code [y][x]}. For other types see {@link HostVolume}.
   */
  public void upload(float[][] rows) {
    exchange(true, NestedArrays.ofRows(rows, extent()));
  }

  /** Copies all elements into rows, indexed {@code [y][x]}. */
  public void download(float[][] rows) {
    exchange(false, NestedArrays.ofRows(rows, extent()));
  }

  /** Returns one element of a one-channel image. Each call is a copy from the device. */
  public double get(int x, int y) {
    return readOnlyChannel(x, y, 0);
  }

  /** Returns one channel of one element. */
  public double getChannel(int x, int y, int channel) {
    return read(x, y, 0, channel);
  }

  /** Sets one element, with values as for {@link #fill(double, double...)}. */
  public void set(int x, int y, double first, double... rest) {
    region(x, y, 1, 1).fill(first, rest);
  }

  /** Sets one element, with values as for {@link #fill(double[])}. */
  public void set(int x, int y, double[] values) {
    region(x, y, 1, 1).fill(values);
  }

  @Override
  public Array2D on(GpuStream stream) {
    return new Array2D(this, box, stream);
  }

  @Override
  public Array2D copy(Storage storage) {
    return builder(device(), shape(storage)).buildWith(this::copyTo);
  }
}
