package dev.cuboid;

import dev.cuboid.internal.Streams;
import dev.cuboid.internal.transfer.HostBox;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Array2D}, {@link Volume3D} and {@link DeviceBuffer} have in common.
 *
 * <p>Sizes and positions count elements, in the order x, y, z. In a flat array, channel c of
 * element (x, y, z) is at {@code c + channels * (x + width * (y + height * z))}. Copies never
 * convert, so an array's type must be the {@linkplain ElementType#javaType() one for the elements}.
 *
 * <p>Calls are ordered on the device's default stream, or on that of {@link #on}, and have finished
 * with your arrays when they return. The asynchronous ones return at once: leave the data alone
 * until their future is done. A wrong argument throws {@link IllegalArgumentException} or {@link
 * IndexOutOfBoundsException} before anything changes. Use after {@link #close} throws {@link
 * IllegalStateException}, and a failure of the driver {@link DriverException}.
 */
public abstract sealed class Grid implements AutoCloseable permits Array2D, Volume3D, DeviceBuffer {
  /** The longest array that every JVM can allocate. */
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  final Box box;
  private final Device device;
  private final GpuStream stream;
  private final boolean isView;

  Grid(Device device, Box box) {
    this.device = device;
    this.box = box;
    this.stream = box.context().defaultStream;
    this.isView = false;
  }

  Grid(Grid whole, Box box, GpuStream stream) {
    this.device = whole.device;
    this.box = box;
    this.stream = stream.checkedFor(box.context(), whole);
    this.isView = true;
  }

  /**
   * Returns a view whose copies and fills, and those of its regions, are ordered on a stream. It
   * shares this grid's memory, and needs no closing. A {@link #copy} or {@code like} of it is on
   * the default stream.
   */
  public abstract Grid on(GpuStream stream);

  /** Returns the stream that this grid's calls are ordered on. */
  public final GpuStream stream() {
    return stream;
  }

  /** Returns the device that this was created on. */
  public final Device device() {
    return device;
  }

  /** Returns the size in elements. */
  public final Extent extent() {
    return box.extent();
  }

  /** Returns the number of elements along x. */
  public final int width() {
    return extent().width();
  }

  /** Returns the number of elements along y, which is 1 for a buffer. */
  public final int height() {
    return extent().height();
  }

  /** Returns the number of elements along z, which is 1 for all but a volume. */
  public final int depth() {
    return extent().depth();
  }

  /** Returns the type of each channel. */
  public final ElementType elementType() {
    return box.format().type();
  }

  /** Returns the number of values in an element: 1, 2 or 4. */
  public final int channels() {
    return box.format().channels();
  }

  /** Returns the kind of memory that holds the elements. */
  public final Storage storage() {
    return box.storage();
  }

  /** Sets all FLOAT32 elements from a flat array of exactly the right length. */
  public final void upload(float[] data) {
    exchange(true, HostData.Flat.of(data));
  }

  /** Sets all FLOAT32 elements from a longer flat array, starting at an index. */
  public final void upload(float[] data, int offset) {
    exchange(true, HostData.Flat.of(data, offset));
  }

  /** Sets all 8-bit elements from a flat array of exactly the right length. */
  public final void upload(byte[] data) {
    exchange(true, HostData.Flat.of(data));
  }

  /** Sets all 8-bit elements from a longer flat array, starting at an index. */
  public final void upload(byte[] data, int offset) {
    exchange(true, HostData.Flat.of(data, offset));
  }

  /** Sets all 16-bit elements from a flat array of exactly the right length. */
  public final void upload(short[] data) {
    exchange(true, HostData.Flat.of(data));
  }

  /** Sets all 16-bit elements from a longer flat array, starting at an index. */
  public final void upload(short[] data, int offset) {
    exchange(true, HostData.Flat.of(data, offset));
  }

  /** Sets all 32-bit integer elements from a flat array of exactly the right length. */
  public final void upload(int[] data) {
    exchange(true, HostData.Flat.of(data));
  }

  /** Sets all 32-bit integer elements from a longer flat array, starting at an index. */
  public final void upload(int[] data, int offset) {
    exchange(true, HostData.Flat.of(data, offset));
  }

  /** Sets all FLOAT64 elements from a flat array of exactly the right length. */
  public final void upload(double[] data) {
    exchange(true, HostData.Flat.of(data));
  }

  /** Sets all FLOAT64 elements from a longer flat array, starting at an index. */
  public final void upload(double[] data, int offset) {
    exchange(true, HostData.Flat.of(data, offset));
  }

  /**
   * Sets all elements from a buffer, which must have exactly that many remaining. Its position does
   * not move. A {@code ByteBuffer} may hold any type, in the byte order that it is set to.
   */
  public final void upload(Buffer data) {
    exchange(true, HostData.Flat.ofBuffer(data));
  }

  /** Sets all elements from a host volume of the same extent, or a region of a larger one. */
  public final void upload(HostVolume data) {
    exchange(true, data);
  }

  /** Copies all FLOAT32 elements into a flat array of exactly the right length. */
  public final void download(float[] data) {
    exchange(false, HostData.Flat.of(data));
  }

  /** Copies all FLOAT32 elements into a longer flat array, starting at an index. */
  public final void download(float[] data, int offset) {
    exchange(false, HostData.Flat.of(data, offset));
  }

  /** Copies all 8-bit elements into a flat array of exactly the right length. */
  public final void download(byte[] data) {
    exchange(false, HostData.Flat.of(data));
  }

  /** Copies all 8-bit elements into a longer flat array, starting at an index. */
  public final void download(byte[] data, int offset) {
    exchange(false, HostData.Flat.of(data, offset));
  }

  /** Copies all 16-bit elements into a flat array of exactly the right length. */
  public final void download(short[] data) {
    exchange(false, HostData.Flat.of(data));
  }

  /** Copies all 16-bit elements into a longer flat array, starting at an index. */
  public final void download(short[] data, int offset) {
    exchange(false, HostData.Flat.of(data, offset));
  }

  /** Copies all 32-bit integer elements into a flat array of exactly the right length. */
  public final void download(int[] data) {
    exchange(false, HostData.Flat.of(data));
  }

  /** Copies all 32-bit integer elements into a longer flat array, starting at an index. */
  public final void download(int[] data, int offset) {
    exchange(false, HostData.Flat.of(data, offset));
  }

  /** Copies all FLOAT64 elements into a flat array of exactly the right length. */
  public final void download(double[] data) {
    exchange(false, HostData.Flat.of(data));
  }

  /** Copies all FLOAT64 elements into a longer flat array, starting at an index. */
  public final void download(double[] data, int offset) {
    exchange(false, HostData.Flat.of(data, offset));
  }

  /**
   * Copies all elements into a buffer, which must have exactly that many remaining. Its position
   * does not move. A {@code ByteBuffer} may hold any type, in the byte order that it is set to.
   */
  public final void download(Buffer data) {
    exchange(false, HostData.Flat.ofBuffer(data));
  }

  /** Copies all elements into a host volume of the same extent, or a region of a larger one. */
  public final void download(HostVolume data) {
    exchange(false, data);
  }

  /** Like {@link #upload(float[])}, but returns at once. */
  public final CompletableFuture<@Nullable Void> uploadAsync(float[] data) {
    return exchangeAsync(true, HostData.Flat.of(data));
  }

  /** Like {@link #upload(byte[])}, but returns at once. */
  public final CompletableFuture<@Nullable Void> uploadAsync(byte[] data) {
    return exchangeAsync(true, HostData.Flat.of(data));
  }

  /** Like {@link #upload(short[])}, but returns at once. */
  public final CompletableFuture<@Nullable Void> uploadAsync(short[] data) {
    return exchangeAsync(true, HostData.Flat.of(data));
  }

  /** Like {@link #upload(int[])}, but returns at once. */
  public final CompletableFuture<@Nullable Void> uploadAsync(int[] data) {
    return exchangeAsync(true, HostData.Flat.of(data));
  }

  /** Like {@link #upload(double[])}, but returns at once. */
  public final CompletableFuture<@Nullable Void> uploadAsync(double[] data) {
    return exchangeAsync(true, HostData.Flat.of(data));
  }

  /** Like {@link #upload(Buffer)}, but returns at once. */
  public final CompletableFuture<@Nullable Void> uploadAsync(Buffer data) {
    return exchangeAsync(true, HostData.Flat.ofBuffer(data));
  }

  /** Like {@link #upload(HostVolume)}, but returns at once. */
  public final CompletableFuture<@Nullable Void> uploadAsync(HostVolume data) {
    return exchangeAsync(true, data);
  }

  /** Like {@link #download(float[])}, but returns at once. */
  public final CompletableFuture<@Nullable Void> downloadAsync(float[] data) {
    return exchangeAsync(false, HostData.Flat.of(data));
  }

  /** Like {@link #download(byte[])}, but returns at once. */
  public final CompletableFuture<@Nullable Void> downloadAsync(byte[] data) {
    return exchangeAsync(false, HostData.Flat.of(data));
  }

  /** Like {@link #download(short[])}, but returns at once. */
  public final CompletableFuture<@Nullable Void> downloadAsync(short[] data) {
    return exchangeAsync(false, HostData.Flat.of(data));
  }

  /** Like {@link #download(int[])}, but returns at once. */
  public final CompletableFuture<@Nullable Void> downloadAsync(int[] data) {
    return exchangeAsync(false, HostData.Flat.of(data));
  }

  /** Like {@link #download(double[])}, but returns at once. */
  public final CompletableFuture<@Nullable Void> downloadAsync(double[] data) {
    return exchangeAsync(false, HostData.Flat.of(data));
  }

  /** Like {@link #download(Buffer)}, but returns at once. */
  public final CompletableFuture<@Nullable Void> downloadAsync(Buffer data) {
    return exchangeAsync(false, HostData.Flat.ofBuffer(data));
  }

  /** Like {@link #download(HostVolume)}, but returns at once. */
  public final CompletableFuture<@Nullable Void> downloadAsync(HostVolume data) {
    return exchangeAsync(false, data);
  }

  /** Returns all FLOAT32 elements as a new flat array. */
  public final float[] toFloatArray() {
    float[] data = new float[flatLength(float.class)];
    download(data);
    return data;
  }

  /** Returns all 8-bit elements as a new flat array. */
  public final byte[] toByteArray() {
    byte[] data = new byte[flatLength(byte.class)];
    download(data);
    return data;
  }

  /** Returns all 16-bit elements as a new flat array. */
  public final short[] toShortArray() {
    short[] data = new short[flatLength(short.class)];
    download(data);
    return data;
  }

  /** Returns all 32-bit integer elements as a new flat array. */
  public final int[] toIntArray() {
    int[] data = new int[flatLength(int.class)];
    download(data);
    return data;
  }

  /** Returns all FLOAT64 elements as a new flat array. */
  public final double[] toDoubleArray() {
    double[] data = new double[flatLength(double.class)];
    download(data);
    return data;
  }

  /**
   * Copies all elements into another grid of the same extent, type and channels. The two may differ
   * in storage, be on different devices, or overlap. The copy is queued on the stream that either
   * of them names, and refused if they name two.
   */
  public final void copyTo(Grid target) {
    Copies.copy(box, target.box, streamShared(target), true);
  }

  /**
   * Like {@link #copyTo}, with a future for the end of the copy. Between a device and {@link
   * Storage#PINNED_HOST} it takes no work of the CPU.
   */
  public final CompletableFuture<@Nullable Void> copyToAsync(Grid target) {
    GpuStream shared = streamShared(target);
    shared.refuseInCapture("copyToAsync");
    Copies.copy(box, target.box, shared, false);
    return shared.whenDone();
  }

  private GpuStream streamShared(Grid other) {
    if (!stream.isOrderedWith(other.stream)) {
      throw new IllegalArgumentException(Streams.conflict("the source and the target"));
    }
    return stream.isDefault() ? other.stream : stream;
  }

  /**
   * Returns a new object with the same elements in the given storage. The caller closes it. It is
   * on the default stream, even if this is a view {@link #on} another.
   */
  public abstract Grid copy(Storage storage);

  /**
   * Sets every element, from one value for each channel or one value for all.
   *
   * @throws IllegalArgumentException if an integer type cannot hold a value exactly
   */
  public final void fill(double first, double... rest) {
    double[] values = new double[1 + rest.length];
    values[0] = first;
    System.arraycopy(rest, 0, values, 1, rest.length);
    fill(values);
  }

  /** Like {@link #fill(double, double...)}, with the values in an array. */
  public final void fill(double[] values) {
    Fills.fill(box, box.format().encode(values), stream);
  }

  /**
   * Returns a texture for kernels to read this through. The caller closes it. A volume must be a
   * whole CUDA array; an image may also lie in linear memory, with an aligned origin and pitch.
   *
   * @throws IllegalArgumentException for what the hardware cannot do, naming the call that helps
   */
  public final Texture texture(Sampling sampling) {
    return box.lifetime().get(() -> new Texture(ImageObject.texture(this, sampling)));
  }

  /**
   * Returns a surface for kernels to read and write this through. The caller closes it.
   *
   * @throws IllegalArgumentException unless this is a whole CUDA array
   */
  public final Surface surface() {
    return box.lifetime().get(() -> new Surface(ImageObject.surface(this)));
  }

  /**
   * Returns the address of the first element, for other CUDA libraries. It is valid until {@link
   * #close}. Rows are {@link #pitch()} bytes apart.
   *
   * @throws IllegalStateException for a CUDA array, which has no address
   */
  public final long address() {
    return linear("address").address();
  }

  /** Returns whether the elements lie in linear memory with no gaps, as in a flat array. */
  public final boolean isDense() {
    return box.isDense();
  }

  /**
   * Returns the address of the first element, for libraries that know nothing of pitch.
   *
   * @throws IllegalStateException unless {@link #isDense()}
   */
  public final long denseAddress() {
    if (!linear("address").isDense()) {
      throw new IllegalStateException(
          "%s has gaps (rows of %d bytes, %d apart); use copy(Storage.DENSE)"
              .formatted(this, box.rowBytes(), pitch()));
    }
    return address();
  }

  /**
   * Returns the bytes from one row to the next.
   *
   * @throws IllegalStateException for a CUDA array
   */
  public final long pitch() {
    return linear("pitch").memory().pitch();
  }

  /**
   * Returns the bytes from one slice to the next.
   *
   * @throws IllegalStateException for a CUDA array
   */
  public final long slicePitch() {
    return linear("pitch").memory().slicePitch();
  }

  /**
   * Returns the {@code CUarray}, for other CUDA libraries. It is valid until {@link #close}.
   *
   * @throws IllegalStateException unless this is a whole CUDA array
   */
  public final long arrayHandle() {
    if (!isWholeArray()) {
      throw new IllegalStateException(
          this + " is not a whole CUDA array; use copy(Storage.CUDA_ARRAY)");
    }
    return box.lifetime().get(() -> box.memory().base());
  }

  /**
   * Frees the memory, once the calls and queued work that use it are done. Closing again does
   * nothing, and neither does closing a view.
   */
  @Override
  public final void close() {
    if (!isView) {
      box.lifetime().close();
    }
  }

  @Override
  public final String toString() {
    return (isView ? "a view, " : "") + shape(storage());
  }

  final Shape shape(Storage storage) {
    int dimensions = this instanceof Volume3D ? 3 : this instanceof Array2D ? 2 : 1;
    return new Shape(extent(), dimensions, box.format(), storage);
  }

  /** The only slice of a volume is not: its array is still a 3D one. */
  final boolean isWholeArray() {
    return storage().isArray() && shape(storage()).equals(box.memory().shape());
  }

  private Box linear(String wanted) {
    if (storage().isArray()) {
      throw new IllegalStateException(
          "%s has no %s; use copy(Storage.PITCHED)".formatted(this, wanted));
    }
    return box.lifetime().get(() -> box);
  }

  final double read(int x, int y, int z, int channel) {
    if (channel < 0 || channel >= channels()) {
      throw new IndexOutOfBoundsException(
          "there is no channel %d in an element of %s".formatted(channel, box.format()));
    }
    Box element = box.part(x, y, z, new Extent(1, 1));
    ByteBuffer bytes = box.format().newElement();
    exchange(false, new HostVolume(HostData.Flat.ofBuffer(bytes), element.extent()), element);
    return box.format().decode(bytes, channel);
  }

  final double readOnlyChannel(int x, int y, int z) {
    if (channels() > 1) {
      throw new IllegalArgumentException(
          "the elements have %d channels, so use getChannel".formatted(channels()));
    }
    return read(x, y, z, 0);
  }

  final void exchange(boolean upload, HostData data) {
    exchange(upload, new HostVolume(data, extent()));
  }

  private void exchange(boolean upload, HostVolume data) {
    exchange(upload, data, box);
  }

  private void exchange(boolean upload, HostVolume data, Box part) {
    exchange(upload, data.boxFor(part.extent(), part.format(), !upload), part);
  }

  final void exchange(boolean upload, HostBox host, Box part) {
    Runnable copy = () -> Copies.exchange(upload, host, part, stream.handle);
    box.lifetime().use(() -> stream.runAndWait(upload ? "upload" : "download", copy));
  }

  private CompletableFuture<@Nullable Void> exchangeAsync(boolean upload, HostData data) {
    return exchangeAsync(upload, new HostVolume(data, extent()));
  }

  private CompletableFuture<@Nullable Void> exchangeAsync(boolean upload, HostVolume data) {
    HostBox host = data.boxFor(extent(), box.format(), !upload);
    return stream.runAsync(
        upload ? "uploadAsync" : "downloadAsync",
        box.lifetime(),
        () -> Copies.exchange(upload, host, box, stream.handle));
  }

  private int flatLength(Class<?> primitive) {
    HostData.checkType(primitive + "[]", primitive, box.format());
    long length = extent().elements() * channels();
    if (length > MAX_ARRAY_LENGTH) {
      throw new IllegalStateException(
          "%s has %d values, but a Java array holds at most %d; download regions or slices"
              .formatted(this, length, MAX_ARRAY_LENGTH));
    }
    return (int) length;
  }
}
