package dev.cuboid.imglib2;

import dev.cuboid.Extent;
import java.util.Objects;
import net.imglib2.RandomAccess;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.array.ArrayImg;
import net.imglib2.img.array.ArrayImgFactory;
import net.imglib2.type.NativeType;
import net.imglib2.type.numeric.RealType;

/**
 * Copies any image or view, pixel by pixel. It uses no cursor of the image, because the methods
 * that give one differ between ImgLib2 6 and 7.
 */
final class PixelCopier<T extends NativeType<T>> implements BoxCopier {
  private final RandomAccessibleInterval<T> image;
  private final T pixelType;

  PixelCopier(RandomAccessibleInterval<T> image, T pixelType) {
    this.image = image;
    this.pixelType = pixelType;
  }

  @Override
  public long[] cellSides() {
    return new long[] {1, 1, 1};
  }

  @Override
  public void read(ImageBox box, Object values) {
    RandomAccess<T> pixels = image.randomAccess();
    Row row = new Row(box.extent());
    for (int index = 0; index < row.count; index++) {
      moveToRow(pixels, box, index);
      for (int x = 0; x < row.width; x++) {
        stepUnlessFirst(pixels, x);
        row.at(x).set(pixels.get());
      }
      System.arraycopy(row.array, 0, values, index * row.width, row.width);
    }
  }

  @Override
  public void write(ImageBox box, Object values, LostWrites losses) {
    RandomAccess<T> pixels = image.randomAccess();
    RandomAccess<T> witness = image.randomAccess();
    Row row = new Row(box.extent());
    for (int index = 0; index < row.count; index++) {
      moveToRow(pixels, box, index);
      System.arraycopy(values, index * row.width, row.array, 0, row.width);
      for (int x = 0; x < row.width; x++) {
        stepUnlessFirst(pixels, x);
        if (losses.isInDoubt()) {
          witness.setPosition(pixels);
          losses.note(keepsAChange(pixels.get(), row.at(x), witness));
        }
        pixels.get().set(row.at(x));
      }
    }
  }

  /**
   * Changes a pixel, and returns whether a second access to its place sees that. If the pixel has
   * its new value already, another one stands in for that. A view that writes through may round the
   * value, but then both accesses show the same.
   */
  private boolean keepsAChange(T pixel, T value, RandomAccess<T> witness) {
    boolean isUnchanged = areEqual(witness.get(), value);
    pixel.set(value);
    if (isUnchanged) {
      ((RealType<?>) pixel).setReal(((RealType<?>) value).getRealDouble() == 0 ? 1.0 : 0.0);
    }
    return areEqual(pixel, witness.get());
  }

  private void moveToRow(RandomAccess<T> pixels, ImageBox box, int index) {
    int height = box.extent().height();
    long[] position = new long[image.numDimensions()];
    long[] offset = {box.x(), box.y() + index % height, box.z() + index / height};
    for (int axis = 0; axis < position.length; axis++) {
      position[axis] = image.min(axis) + offset[axis];
    }
    pixels.setPosition(position);
  }

  /** Stepping after a row's last pixel could load a cell that is not needed. */
  private static void stepUnlessFirst(RandomAccess<?> pixels, int x) {
    if (x > 0) {
      pixels.fwd(0);
    }
  }

  private static boolean areEqual(Object one, Object other) {
    return Double.compare(
            ((RealType<?>) one).getRealDouble(), ((RealType<?>) other).getRealDouble())
        == 0;
  }

  /** One row of a box, both as pixels and as the array behind them. */
  private final class Row {
    final int width;
    final int count;
    final Object array;
    private final RandomAccess<T> pixels;

    Row(Extent box) {
      width = box.width();
      count = box.height() * box.depth();
      ArrayImg<T, ?> flat = new ArrayImgFactory<>(pixelType).create(width);
      array = Objects.requireNonNull(ImageArrays.of(flat))[0];
      pixels = flat.randomAccess();
    }

    T at(int x) {
      pixels.setPosition(x, 0);
      return pixels.get();
    }
  }
}
