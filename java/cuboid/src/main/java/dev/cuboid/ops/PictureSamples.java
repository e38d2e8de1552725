package dev.cuboid.ops;

import dev.cuboid.ElementType;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentSampleModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The elements that a picture becomes. A picture has <em>bands</em>, such as grey and alpha, in one
 * of many layouts in memory. This reads them into interleaved arrays, and says which band each
 * channel of the grid takes.
 */
final class PictureSamples {
  private static final int MOST_CHANNELS = 4;

  /** Stands for a band that is 255 everywhere. */
  private static final int OPAQUE = -1;

  private final ElementType type;
  private final int bandCount;
  private final int[] bandOfChannel;
  private final BandReader reader;

  /** Reads whole rows, with all their bands interleaved, into an array of the type's primitive. */
  private interface BandReader {
    Object read(int y, int rows);
  }

  private PictureSamples(ElementType type, int bandCount, int[] bandOfChannel, BandReader reader) {
    this.type = type;
    this.bandCount = bandCount;
    this.bandOfChannel = bandOfChannel;
    this.reader = reader;
  }

  /** Each band as one channel, with the values that are stored. */
  static PictureSamples of(Raster raster) {
    int bands = raster.getNumBands();
    if (bands > MOST_CHANNELS) {
      throw new IllegalArgumentException(
          ("the picture has %d bands, but an element has at most %d channels; pick some with"
                  + " Raster.createChild, and call Images.fromRaster")
              .formatted(bands, MOST_CHANNELS));
    }
    ElementType type = typeOf(raster);
    return new PictureSamples(
        type, bands, IntStream.range(0, bands).toArray(), (y, n) -> stored(raster, type, y, n));
  }

  /** What {@link Images#fromImage} promises. */
  static PictureSamples of(BufferedImage image) {
    ColorModel model = image.getColorModel();
    if (storesCodesForColours(model)) {
      return new PictureSamples(
          ElementType.UINT8, 4, new int[] {0, 1, 2, 3}, (y, rows) -> colours(image, y, rows));
    }
    PictureSamples stored = of(image.getRaster());
    if (stored.bandCount == 2 && model.hasAlpha()) {
      return stored.withBands(0, 0, 0, 1);
    }
    boolean lacksAlpha = stored.bandCount == 3 && stored.type == ElementType.UINT8;
    return lacksAlpha ? stored.withBands(0, 1, 2, OPAQUE) : stored;
  }

  /**
   * Whether {@code getRGB} is the way to read a picture. For 8-bit sRGB it gives the stored
   * samples, after undoing any packing or premultiplying. A palette's indices and a printer's inks
   * are not red, green and blue, so they are looked up. Anything else it would bend through a gamma
   * curve, or cut down to 8 bits.
   */
  private static boolean storesCodesForColours(ColorModel model) {
    if (model instanceof IndexColorModel) {
      return true;
    }
    ColorSpace space = model.getColorSpace();
    boolean isOtherColourSpace =
        space.getType() != ColorSpace.TYPE_RGB
            && space.getType() != ColorSpace.TYPE_GRAY
            // The types from here on only count the bands, and say nothing of colours.
            && space.getType() < ColorSpace.TYPE_2CLR;
    return (space.isCS_sRGB() || isOtherColourSpace)
        && Arrays.stream(model.getComponentSize()).allMatch(bits -> bits <= Byte.SIZE);
  }

  /** These samples without alpha, and with grey as three equal channels. */
  PictureSamples asRgb() {
    if (channels() == 2) {
      throw new IllegalArgumentException("the picture's 2 bands are neither grey nor colour");
    }
    return channels() == 1 ? withBands(0, 0, 0) : withBands(Arrays.copyOf(bandOfChannel, 3));
  }

  private PictureSamples withBands(int... bands) {
    return new PictureSamples(type, bandCount, bands, reader);
  }

  ElementType type() {
    return type;
  }

  int channels() {
    return bandOfChannel.length;
  }

  /** The elements of whole rows, in a flat array of the type's primitive. */
  Object read(int y, int rows) {
    Object bands = reader.read(y, rows);
    if (Arrays.equals(bandOfChannel, IntStream.range(0, bandCount).toArray())) {
      return bands;
    }
    int pixels = Array.getLength(bands) / bandCount;
    int channels = channels();
    Object elements = Array.newInstance(type.javaType(), pixels * channels);
    for (int channel = 0; channel < channels; channel++) {
      int band = bandOfChannel[channel];
      for (int pixel = 0; pixel < pixels; pixel++) {
        if (band == OPAQUE) {
          ((byte[]) elements)[pixel * channels + channel] = (byte) 0xff;
        } else {
          System.arraycopy(
              bands, pixel * bandCount + band, elements, pixel * channels + channel, 1);
        }
      }
    }
    return elements;
  }

  private static ElementType typeOf(Raster raster) {
    int bits = Arrays.stream(raster.getSampleModel().getSampleSize()).max().orElseThrow();
    return switch (raster.getSampleModel().getDataType()) {
      case DataBuffer.TYPE_FLOAT -> ElementType.FLOAT32;
      case DataBuffer.TYPE_DOUBLE -> ElementType.FLOAT64;
      case DataBuffer.TYPE_SHORT -> ElementType.INT16;
      default ->
          bits <= Byte.SIZE
              ? ElementType.UINT8
              : bits <= Short.SIZE ? ElementType.UINT16 : ElementType.INT32;
    };
  }

  private static Object stored(Raster raster, ElementType type, int y, int rows) {
    int left = raster.getMinX();
    int top = raster.getMinY() + y;
    int width = raster.getWidth();
    if (raster.getSampleModel() instanceof ComponentSampleModel) {
      // Each sample has an array element of its own, so these are the samples, bit for bit.
      return raster.getDataElements(left, top, width, rows, null);
    } else if (type == ElementType.FLOAT32) {
      return raster.getPixels(left, top, width, rows, (float[]) null);
    } else if (type == ElementType.FLOAT64) {
      return raster.getPixels(left, top, width, rows, (double[]) null);
    }
    return narrowed(raster.getPixels(left, top, width, rows, (int[]) null), type);
  }

  private static Object narrowed(int[] samples, ElementType type) {
    if (type.bytes() == Byte.BYTES) {
      byte[] bytes = new byte[samples.length];
      for (int i = 0; i < samples.length; i++) {
        bytes[i] = (byte) samples[i];
      }
      return bytes;
    } else if (type.bytes() == Short.BYTES) {
      short[] shorts = new short[samples.length];
      for (int i = 0; i < samples.length; i++) {
        shorts[i] = (short) samples[i];
      }
      return shorts;
    }
    return samples;
  }

  /** Red, green, blue and alpha, where Java's own order starts with alpha. */
  private static byte[] colours(BufferedImage image, int y, int rows) {
    int[] pixels = image.getRGB(0, y, image.getWidth(), rows, null, 0, image.getWidth());
    Arrays.setAll(pixels, i -> Integer.rotateLeft(pixels[i], Byte.SIZE));
    ByteBuffer rgba = ByteBuffer.allocate(Math.multiplyExact(Integer.BYTES, pixels.length));
    rgba.order(ByteOrder.BIG_ENDIAN).asIntBuffer().put(pixels);
    return rgba.array();
  }
}
