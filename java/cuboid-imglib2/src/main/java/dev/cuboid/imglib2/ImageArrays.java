package dev.cuboid.imglib2;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import net.imglib2.Dirty;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.array.ArrayImg;
import net.imglib2.img.basictypeaccess.DataAccess;
import net.imglib2.img.basictypeaccess.array.ArrayDataAccess;
import net.imglib2.img.planar.PlanarImg;
import net.imglib2.util.Intervals;
import org.jspecify.annotations.Nullable;

/** Finds the Java arrays behind images. */
final class ImageArrays {
  private ImageArrays() {}

  /**
   * Returns the one array, or the planes, that hold exactly the pixels of an image, or null if the
   * image is not that simple.
   */
  static Object @Nullable [] of(RandomAccessibleInterval<?> image) {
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
      // A write straight into the array would not mark it as changed.
      Object array = parts[i] instanceof Dirty ? null : behind(parts[i]);
      if (array == null
          || (long) Array.getLength(array) * parts.length != Intervals.numElements(image)) {
        return null;
      }
      parts[i] = array;
    }
    return parts;
  }

  /**
   * Returns the array behind one of ImgLib2's own classes of data, or null for any other. A class
   * from elsewhere might not use its array's values as they are. ImgLib2's classes for NIO buffers
   * have the same interface as those for arrays, but their "array" is the buffer.
   */
  static @Nullable Object behind(Object data) {
    return data instanceof ArrayDataAccess<?> access
            && data.getClass().getName().startsWith(DataAccess.class.getPackageName())
            && access.getCurrentStorageArray().getClass().isArray()
        ? access.getCurrentStorageArray()
        : null;
  }

  /** Views a whole array of one of the six primitive types that pixels are kept in. */
  static Buffer wrap(Object array) {
    if (array instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    } else if (array instanceof short[] shorts) {
      return ShortBuffer.wrap(shorts);
    } else if (array instanceof int[] ints) {
      return IntBuffer.wrap(ints);
    } else if (array instanceof long[] longs) {
      return LongBuffer.wrap(longs);
    } else if (array instanceof float[] floats) {
      return FloatBuffer.wrap(floats);
    }
    return DoubleBuffer.wrap((double[]) array);
  }
}
