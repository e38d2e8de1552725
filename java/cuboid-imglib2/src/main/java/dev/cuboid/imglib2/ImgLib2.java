package dev.cuboid.imglib2;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.bricks.BrickStore;
import java.util.Map;
import java.util.function.Supplier;
import net.imglib2.RandomAccess;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.NativeImg;
import net.imglib2.img.cell.AbstractCellImg;
import net.imglib2.type.NativeType;
import net.imglib2.type.numeric.integer.ByteType;
import net.imglib2.type.numeric.integer.IntType;
import net.imglib2.type.numeric.integer.LongType;
import net.imglib2.type.numeric.integer.ShortType;
import net.imglib2.type.numeric.integer.UnsignedByteType;
import net.imglib2.type.numeric.integer.UnsignedIntType;
import net.imglib2.type.numeric.integer.UnsignedLongType;
import net.imglib2.type.numeric.integer.UnsignedShortType;
import net.imglib2.type.numeric.real.DoubleType;
import net.imglib2.type.numeric.real.FloatType;

/** Lets bricks be read from and written to ImgLib2's images, of release 6.2 or later. */
public final class ImgLib2 {
  private static final Map<Class<?>, ElementType> TYPES =
      Map.of(
          UnsignedByteType.class, ElementType.UINT8,
          ByteType.class, ElementType.INT8,
          UnsignedShortType.class, ElementType.UINT16,
          ShortType.class, ElementType.INT16,
          UnsignedIntType.class, ElementType.UINT32,
          IntType.class, ElementType.INT32,
          UnsignedLongType.class, ElementType.UINT64,
          LongType.class, ElementType.INT64,
          FloatType.class, ElementType.FLOAT32,
          DoubleType.class, ElementType.FLOAT64);

  private ImgLib2() {}

  /**
   * Views a 2D or 3D image as an input or output, with its minimum at position 0. An {@code
   * ArrayImg} or {@code PlanarImg} over Java arrays moves as fast as they do. A cell image, cached
   * ones included, is copied cell by cell, and any other image or view pixel by pixel. Pixels and
   * small cells go through 8 MiB of heap for each worker.
   *
   * <p>A run fails if its output does not keep what is written, as a view from {@code Converters}
   * does not unless it has a {@code SamplerConverter}.
   *
   * <p>One image may be both input and output. Two different views of one image must not be, as
   * nothing tells that they overlap.
   *
   * @param image the image or view, which is not copied
   * @throws IllegalArgumentException unless it has 2 or 3 dimensions, and its pixels are floats,
   *     doubles or integers of 8, 16, 32 or 64 bits
   */
  public static <T extends NativeType<T>> BrickStore store(RandomAccessibleInterval<T> image) {
    if (image.numDimensions() != 2 && image.numDimensions() != 3) {
      throw new IllegalArgumentException(
          "an image for bricks has 2 or 3 dimensions, not %d; take one with Views.hyperSlice"
              .formatted(image.numDimensions()));
    }
    T pixel = pixelOf(image);
    ElementType type = TYPES.get(pixel.getClass());
    if (type == null) {
      throw new IllegalArgumentException(
          "%s has no element type; convert an input with Converters, and give an output another type"
              .formatted(pixel.getClass().getSimpleName()));
    }
    Object[] arrays = ImageArrays.of(image);
    if (arrays == null) {
      return new ImageStore(image, type, copiersOf(image, pixel, type));
    }
    int depth = image.numDimensions() == 2 ? 1 : (int) image.dimension(2);
    Extent extent = new Extent((int) image.dimension(0), (int) image.dimension(1), depth);
    return arrays.length == 1
        ? BrickStore.ofArray(arrays[0], extent, type, 1)
        : BrickStore.ofSlices(arrays, extent, type, 1);
  }

  /** ImgLib2 has {@code getType} only from release 7. */
  private static <T extends NativeType<T>> T pixelOf(RandomAccessibleInterval<T> image) {
    if (image instanceof NativeImg<T, ?> stored) {
      return stored.createLinkedType();
    }
    RandomAccess<T> first = image.randomAccess();
    first.setPosition(image.minAsLongArray());
    return first.get();
  }

  private static <T extends NativeType<T>> Supplier<GridCopier> copiersOf(
      RandomAccessibleInterval<T> image, T pixel, ElementType type) {
    BoxCopier pixels = new PixelCopier<>(image, pixel);
    if (image instanceof AbstractCellImg<?, ?, ?, ?> cellImage) {
      Cells cells = new Cells(cellImage, type, pixels);
      return () -> new DirectCells(cells, new Batches(type, new CellCopier(cells)));
    }
    return () -> new Batches(type, pixels);
  }
}
