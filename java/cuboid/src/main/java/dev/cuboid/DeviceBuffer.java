package dev.cuboid;

/**
 * One row of elements with no padding, for a kernel's plain {@code T*} parameter.
 *
 * @see Grid
 */
public final class DeviceBuffer extends Grid {

  private DeviceBuffer(Device device, Box box) {
    super(device, box);
  }

  private DeviceBuffer(Grid whole, Box box, GpuStream stream) {
    super(whole, box, stream);
  }

  /** Uploads FLOAT32 values into new device memory. */
  public static DeviceBuffer of(Device device, float[] values) {
    return of(device, values, values.length, ElementType.FLOAT32);
  }

  /** Uploads FLOAT64 values into new device memory. */
  public static DeviceBuffer of(Device device, double[] values) {
    return of(device, values, values.length, ElementType.FLOAT64);
  }

  /** Uploads INT32 values into new device memory. For other types see {@link #builder}. */
  public static DeviceBuffer of(Device device, int[] values) {
    return of(device, values, values.length, ElementType.INT32);
  }

  private static DeviceBuffer of(Device device, Object values, int length, ElementType type) {
    return builder(device, length).withElementType(type).buildFrom(HostData.Flat.of(values));
  }

  /** Returns float zeros. */
  public static DeviceBuffer zeros(Device device, int length) {
    return builder(device, length).build();
  }

  /** Returns zeros with the device, length, type, channels and storage of another buffer. */
  public static DeviceBuffer like(DeviceBuffer other) {
    return builder(other.device(), other.shape(other.storage())).build();
  }

  /** Starts a buffer of any type and channels. Its storage is {@link Storage#DENSE} by default. */
  public static GridBuilder<DeviceBuffer> builder(Device device, int length) {
    return builder(device, new Shape(new Extent(length, 1), 1, Format.FLOAT, Storage.DENSE));
  }

  private static GridBuilder<DeviceBuffer> builder(Device device, Shape shape) {
    return new GridBuilder<>(device, shape, DeviceBuffer::new);
  }

  /** Returns the number of elements. */
  public int length() {
    return width();
  }

  /**
   * Returns a view of a range. It shares this buffer's memory, and needs no closing.
   *
   * @throws IndexOutOfBoundsException if the range does not lie inside
   */
  public DeviceBuffer region(int start, int length) {
    return new DeviceBuffer(this, box.part(start, 0, 0, new Extent(length, 1)), stream());
  }

  /** Returns one element of a one-channel buffer. Each call is a copy from the device. */
  public double get(int index) {
    return readOnlyChannel(index, 0, 0);
  }

  /** Returns one channel of one element. */
  public double getChannel(int index, int channel) {
    return read(index, 0, 0, channel);
  }

  /** Sets one element, with values as for {@link #fill(double, double...)}. */
  public void set(int index, double first, double... rest) {
    region(index, 1).fill(first, rest);
  }

  /** Sets one element, with values as for {@link #fill(double[])}. */
  public void set(int index, double[] values) {
    region(index, 1).fill(values);
  }

  @Override
  public DeviceBuffer on(GpuStream stream) {
    return new DeviceBuffer(this, box, stream);
  }

  @Override
  public DeviceBuffer copy(Storage storage) {
    return builder(device(), shape(storage)).buildWith(this::copyTo);
  }
}
