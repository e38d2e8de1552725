package dev.cuboid.imglib2;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.bricks.BrickStore;
import java.lang.reflect.Array;
import java.util.Map;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.array.ArrayImg;
import net.imglib2.img.basictypeaccess.array.ArrayDataAccess;
import net.imglib2.img.planar.PlanarImg;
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
import org.jspecify.annotations.Nullable;

/** Lets bricks be read from and written to ImgLib2's images. */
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
   * ArrayImg} or {@code PlanarImg} over Java arrays moves as fast as they do; any other image or
   * view goes through a few MiB of heap for each worker.
   *
   * <p>One image may be both input and output. Two different views of one image must not be, as
   * nothing tells that they overlap.
   *
   * @throws IllegalArgumentException unless it has 2 or 3 dimensions, and its pixels are floats,
   *     doubles or integers of 8, 16, 32 or 64 bits
   */
  public static <T extends NativeType<T>> BrickStore store(RandomAccessibleInterval<T> image) {
    if (image.numDimensions() != 2 && image.numDimensions() != 3) {
      throw new IllegalArgumentException(
          "an image for bricks has 2 or 3 dimensions, not %d; take one with Views.hyperSlice"
              .formatted(image.numDimensions()));
    }
    ElementType type = TYPES.get(image.getType().getClass());
    if (type == null) {
      throw new IllegalArgumentException(
          "%s has no element type; convert the image with Converters"
              .formatted(image.getType().getClass().getSimpleName()));
    }
    ImageStore<T> general = new ImageStore<>(image, type);
    Object[] arrays = arraysOf(image);
    if (arrays == null) {
      return general;
    }
    Extent extent =
        new Extent((int) general.width(), (int) general.height(), (int) general.depth());
    return arrays.length == 1
        ? BrickStore.ofArray(arrays[0], extent, type, 1)
        : BrickStore.ofSlices(arrays, extent, type, 1);
  }

  /** The one array or the planes that hold exactly the pixels, if the image is that simple. */
  static Object @Nullable [] arraysOf(RandomAccessibleInterval<?> image) {
    Object[] parts;
    if (image instanceof ArrayImg<?, ?> flat) {
      parts = new Object[] {flat.update(null)};
    } else if (image instanceof PlanarImg<?, ?> planar && image.getClass() == PlanarImg.class) {
      // Its subclasses may load planes on demand.
      parts = new Object[planar.numSlices()];
      for (int z = 0; z < parts.length; z++) {
        parts[z] = planar.getPlane(z);
      }
    } else {
      return null;
    }
    for (int i = 0; i < parts.length; i++) {
      if (!(parts[i] instanceof ArrayDataAccess<?> access) || !isPlain(access)) {
        return null;
      }
      parts[i] = access.getCurrentStorageArray();
      if ((long) Array.getLength(parts[i]) * parts.length != image.size()) {
        return null;
      }
    }
    return parts;
  }

  /** Other kinds of access track their changes, or are not arrays at all. */
  private static boolean isPlain(ArrayDataAccess<?> access) {
    return access.getClass().getPackage().equals(ArrayDataAccess.class.getPackage())
        && !access.getClass().getSimpleName().startsWith("Dirty");
  }
}
