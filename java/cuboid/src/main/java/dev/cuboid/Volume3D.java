package dev.cuboid;

/**
 * A volume on the GPU. Voxel (x, y, z) of a flat array is at {@code x + width * (y + height * z)}.
 *
 * <pre>{@code
 * try (Volume3D volume = Volume3D.of(gpu, voxels, width, height, depth)) {
 *   float[] block = volume.region(x, y, z, 32, 32, 32).toFloatArray();
 * }
 * }</pre>
 *
 * @see Grid
 */
public final class Volume3D extends Grid {

  private Volume3D(Device device, Box box) {
    super(device, box);
  }

  Volume3D(Grid whole, Box box, GpuStream stream) {
    super(whole, box, stream);
  }

  /** Uploads a flat array of {@code width * height * depth} floats into new pitched memory. */
  public static Volume3D of(Device device, float[] voxels, int width, int height, int depth) {
    return builder(device, width, height, depth).buildFrom(HostData.Flat.of(voxels));
  }

  /** Uploads {@code depth} flat slices, indexed {@code [z][x + width * y]}. */
  public static Volume3D of(Device device, float[][] slices, int width, int height, int depth) {
    return ofSlices(device, slices, new Extent(width, height, depth));
  }

  /** Uploads {@code depth} slices of {@code height} rows, indexed {@code [z][y][x]}. */
  public static Volume3D of(Device device, float[][][] slices, int width, int height, int depth) {
    return ofSlices(device, slices, new Extent(width, height, depth));
  }

  private static Volume3D ofSlices(Device device, Object[] slices, Extent extent) {
    return builder(device, extent).buildFrom(NestedArrays.ofSlices(slices, extent));
  }

  /** Returns a volume of float zeros in pitched memory. */
  public static Volume3D zeros(Device device, int width, int height, int depth) {
    return builder(device, width, height, depth).build();
  }

  /** Returns zeros with the device, extent, type, channels and storage of another volume. */
  public static Volume3D like(Volume3D other) {
    return builder(other.device(), other.shape(other.storage())).build();
  }

  /** Starts a volume of any type, channels and storage. */
  public static GridBuilder<Volume3D> builder(Device device, int width, int height, int depth) {
    return builder(device, new Extent(width, height, depth));
  }

  /** Starts a volume of any type, channels and storage. */
  public static GridBuilder<Volume3D> builder(Device device, Extent extent) {
    return builder(device, new Shape(extent, 3, Format.FLOAT, Storage.PITCHED));
  }

  private static GridBuilder<Volume3D> builder(Device device, Shape shape) {
    return new GridBuilder<>(device, shape, Volume3D::new);
  }

  /**
   * Returns a view of a box. It shares this volume's memory, and needs no closing.
   *
   * @throws IndexOutOfBoundsException if the box does not lie inside
   */
  public Volume3D region(int x, int y, int z, int width, int height, int depth) {
    return new Volume3D(this, box.part(x, y, z, new Extent(width, height, depth)), stream());
  }

  /** Returns a view of the slice at {@code z}. It shares this volume's memory. */
  public Array2D slice(int z) {
    return new Array2D(this, box.part(0, 0, z, new Extent(width(), height())), stream());
  }

  /**
   * Sets all elements from flat slices, indexed {@code [z][x + width * y]}. For other types see
   * {@link HostVolume}.
   */
  public void upload(float[][] slices) {
    exchange(true, NestedArrays.ofSlices(slices, extent()));
  }

  /** Sets all elements from slices of rows, indexed {@code [z][y][x]}. */
  public void upload(float[][][] slices) {
    exchange(true, NestedArrays.ofSlices(slices, extent()));
  }

  /** Copies all elements into flat slices, indexed {@code [z][x + width * y]}. */
  public void download(float[][] slices) {
    exchange(false, NestedArrays.ofSlices(slices, extent()));
  }

  /** Copies all elements into slices of rows, indexed {@code [z][y][x]}. */
  public void download(float[][][] slices) {
    exchange(false, NestedArrays.ofSlices(slices, extent()));
  }

  /** Returns one element of a one-channel volume. Each call is a copy from the device. */
  public double get(int x, int y, int z) {
    return readOnlyChannel(x, y, z);
  }

  /** Returns one channel of one element. */
  public double getChannel(int x, int y, int z, int channel) {
    return read(x, y, z, channel);
  }

  /** Sets one element, with values as for {@link #fill(double, double...)}. */
  public void set(int x, int y, int z, double first, double... rest) {
    region(x, y, z, 1, 1, 1).fill(first, rest);
  }

  /** Sets one element, with values as for {@link #fill(double[])}. */
  public void set(int x, int y, int z, double[] values) {
    region(x, y, z, 1, 1, 1).fill(values);
  }

  @Override
  public Volume3D on(GpuStream stream) {
    return new Volume3D(this, box, stream);
  }

  @Override
  public Volume3D copy(Storage storage) {
    return builder(device(), shape(storage)).buildWith(this::copyTo);
  }
}
