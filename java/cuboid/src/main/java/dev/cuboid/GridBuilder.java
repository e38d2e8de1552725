package dev.cuboid;

import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Chooses what a new {@link Grid} holds. The defaults are one channel of {@link
 * ElementType#FLOAT32}, set to zero, in {@link Storage#PITCHED} memory, or in {@link Storage#DENSE}
 * for a {@link DeviceBuffer}. A builder is immutable, so one can make many objects.
 *
 * <pre>{@code
 * Volume3D scan =
 *     Volume3D.builder(gpu, 512, 512, 300).withElementType(ElementType.INT16).build();
 * }</pre>
 *
 * @param <G> what it builds
 */
public final class GridBuilder<G extends Grid> {
  private final Device device;
  private final Shape shape;
  private final boolean zeroed;
  private final BiFunction<Device, Box, G> constructor;

  GridBuilder(Device device, Shape shape, BiFunction<Device, Box, G> constructor) {
    this(Objects.requireNonNull(device, "device"), shape, true, constructor);
  }

  private GridBuilder(
      Device device, Shape shape, boolean zeroed, BiFunction<Device, Box, G> constructor) {
    this.device = device;
    this.shape = shape;
    this.zeroed = zeroed;
    this.constructor = constructor;
  }

  /** Returns this builder with another type for each channel. */
  public GridBuilder<G> withElementType(ElementType type) {
    return with(new Format(type, shape.format().channels()), shape.storage());
  }

  /** Returns this builder with 1, 2 or 4 values in an element. */
  public GridBuilder<G> withChannels(int channels) {
    return with(new Format(shape.format().type(), channels), shape.storage());
  }

  /** Returns this builder with another kind of memory. */
  public GridBuilder<G> withStorage(Storage storage) {
    return with(shape.format(), storage);
  }

  /** Returns this builder without the zeros, for an object that is about to be overwritten. */
  public GridBuilder<G> uninitialized() {
    return new GridBuilder<>(device, shape, false, constructor);
  }

  private GridBuilder<G> with(Format format, Storage storage) {
    Shape changed = new Shape(shape.extent(), shape.dimensions(), format, storage);
    return new GridBuilder<>(device, changed, zeroed, constructor);
  }

  /**
   * Allocates the object.
   *
   * @throws IllegalArgumentException if it is over a limit of the device
   * @throws DriverException if there is not enough free memory
   */
  public G build() {
    return zeroed ? buildWith(grid -> Fills.zeroNew(grid.box)) : allocate();
  }

  /**
   * Views linear device memory that the raw layer or another library owns, with slices that follow
   * each other directly. Closing the result does not free the memory, which must outlive it. The
   * storage follows from the pitch, and the contents are left as they are.
   *
   * @param address of the first element
   * @param pitch the bytes from one row to the next
   * @throws IllegalArgumentException if the elements do not lie inside one allocation
   */
  public G wrap(long address, long pitch) {
    return wrap(address, pitch, pitch * shape.extent().height());
  }

  /** Like {@link #wrap(long, long)}, with slices that lie {@code slicePitch} bytes apart. */
  public G wrap(long address, long pitch, long slicePitch) {
    return create(context -> ForeignMemory.linear(context, shape, address, pitch, slicePitch));
  }

  /**
   * Views a {@code CUarray} of this device's primary context that someone else owns, and that must
   * outlive the result.
   *
   * @throws IllegalArgumentException if its extent, type or channels are not this builder's
   */
  public G wrapArray(long handle) {
    return create(context -> ForeignMemory.array(context, shape, handle));
  }

  interface Contents<G, E extends Exception> {
    void writeTo(G grid) throws E;
  }

  /** Allocates an object and sets its elements, and leaves nothing behind if that fails. */
  <E extends Exception> G buildWith(Contents<G, E> contents) throws E {
    G grid = allocate();
    try {
      contents.writeTo(grid);
      return grid;
    } catch (Throwable failure) {
      grid.close();
      throw failure;
    }
  }

  /** Checks the data before the device is touched. */
  G buildFrom(HostData data) {
    var host = new HostVolume(data, shape.extent()).boxFor(shape.extent(), shape.format(), false);
    return buildWith(grid -> Copies.exchange(true, host, grid.box, Copies.DEFAULT_STREAM));
  }

  private G allocate() {
    return create(context -> Allocator.allocate(context, shape));
  }

  private G create(Function<Context, Memory> memory) {
    return constructor.apply(
        device, Box.all(device.lifetime.get(() -> memory.apply(device.context))));
  }
}
