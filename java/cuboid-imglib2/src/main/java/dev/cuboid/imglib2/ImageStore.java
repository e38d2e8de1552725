package dev.cuboid.imglib2;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.bricks.BrickStore;
import java.io.IOException;
import java.util.Objects;
import net.imglib2.Cursor;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.array.ArrayImg;
import net.imglib2.img.array.ArrayImgFactory;
import net.imglib2.type.NativeType;
import net.imglib2.view.Views;

/** Any image, copied pixel by pixel through flat arrays of a bounded size. */
final class ImageStore<T extends NativeType<T>> implements BrickStore {
  private static final int CHUNK_ELEMENTS = 1 << 19;

  private final RandomAccessibleInterval<T> original;
  private final RandomAccessibleInterval<T> volume;
  private final ElementType type;

  ImageStore(RandomAccessibleInterval<T> image, ElementType type) {
    original = image;
    volume = Views.zeroMin(image.numDimensions() == 2 ? Views.addDimension(image, 0, 0) : image);
    this.type = type;
  }

  @Override
  public long width() {
    return volume.dimension(0);
  }

  @Override
  public long height() {
    return volume.dimension(1);
  }

  @Override
  public long depth() {
    return volume.dimension(2);
  }

  @Override
  public ElementType elementType() {
    return type;
  }

  @Override
  public void read(Grid target, long x, long y, long z) throws IOException {
    exchange(true, target, x, y, z);
  }

  @Override
  public Writer newWriter() {
    return (source, x, y, z) -> exchange(false, source, x, y, z);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Equal pixels in different images do not overlap.
  public boolean overwrites(BrickStore input) {
    return input instanceof ImageStore<?> other && other.original == original;
  }

  /** Goes through a grid in chunks of whole slices, or of whole rows if a slice is too large. */
  private void exchange(boolean upload, Grid grid, long x, long y, long z) throws IOException {
    Extent whole = grid.extent();
    int rows = Math.min(Math.max(1, CHUNK_ELEMENTS / whole.width()), whole.height());
    int slices = rows < whole.height() ? 1 : Math.max(1, CHUNK_ELEMENTS / whole.width() / rows);
    for (int slice = 0; slice < whole.depth(); slice += slices) {
      for (int row = 0; row < whole.height(); row += rows) {
        int height = Math.min(rows, whole.height() - row);
        int depth = Math.min(slices, whole.depth() - slice);
        Grid chunk = grid.region(0, row, slice, new Extent(whole.width(), height, depth));
        exchangeChunk(upload, chunk, new long[] {x, y + row, z + slice});
      }
    }
  }

  private void exchangeChunk(boolean upload, Grid chunk, long[] origin) throws IOException {
    Extent extent = chunk.extent();
    long[] size = {extent.width(), extent.height(), extent.depth()};
    ArrayImg<T, ?> flat = new ArrayImgFactory<>(volume.getType()).create(size);
    Object array = Objects.requireNonNull(ImgLib2.arraysOf(flat))[0];
    BrickStore staging = BrickStore.ofArray(array, extent, type, 1);
    Cursor<T> box = Views.flatIterable(Views.offsetInterval(volume, origin, size)).cursor();
    if (upload) {
      copy(box, flat.cursor());
      staging.read(chunk, 0, 0, 0);
    } else {
      try (Writer writer = staging.newWriter()) {
        writer.write(chunk, 0, 0, 0);
      }
      copy(flat.cursor(), box);
    }
  }

  private void copy(Cursor<T> from, Cursor<T> to) {
    while (from.hasNext()) {
      to.next().set(from.next());
    }
  }
}
