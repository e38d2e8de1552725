package dev.cuboid.ops;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.GridBuilder;
import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Converts images and slices to and from {@link BufferedImage}. One channel is grey, and four are
 * red, green, blue and alpha. This is the only class that needs the module {@code java.desktop}.
 */
public final class Images {
  private static final int WHITE = 255;
  private static final int RGBA = 4;

  private Images() {}

  /**
   * Returns a picture of the values. UINT8, and one channel of UINT16, keep theirs exactly. Others
   * are spread from black at the least to white at the greatest.
   *
   * @throws IllegalArgumentException for two channels, or if the values to spread are not all
   *     finite: one NaN is enough, so give those a range
   */
  public static BufferedImage toImage(Array2D slice) {
    requireGreyOrColour(slice);
    if (slice.elementType() == ElementType.UINT8) {
      return ofBytes(slice);
    } else if (slice.elementType() == ElementType.UINT16 && slice.channels() == 1) {
      return withSamples(slice, BufferedImage.TYPE_USHORT_GRAY, slice.toShortArray());
    }
    double least = Ops.min(slice);
    double greatest = Ops.max(slice);
    if (!Double.isFinite(greatest - least)) {
      throw new IllegalArgumentException(
          "the values run from %s to %s, so say which are black and white"
              .formatted(least, greatest));
    }
    return greatest > least ? toImage(slice, least, greatest) : scaled(slice, 0, 0);
  }

  /**
   * Returns an 8-bit picture in which the value {@code black} is 0 and {@code white} is 255. Values
   * beyond them are clamped, and NaN is 0.
   *
   * @throws IllegalArgumentException for two channels, or unless the two are finite and differ
   */
  public static BufferedImage toImage(Array2D slice, double black, double white) {
    requireGreyOrColour(slice);
    double scale = WHITE / (white - black);
    if (!Double.isFinite(scale) || scale == 0) {
      throw new IllegalArgumentException(
          "black and white must be finite and differ, but are %s and %s".formatted(black, white));
    }
    return scaled(slice, scale, -black * scale);
  }

  /**
   * Uploads a picture into new pitched memory, which the caller closes. {@code TYPE_BYTE_GRAY} and
   * {@code TYPE_USHORT_GRAY} become one channel of UINT8 and UINT16 with the same values, and every
   * other kind four channels of UINT8. {@link Ops#convert} puts that into a slice of any type.
   */
  public static Array2D fromImage(Device device, BufferedImage image) {
    int width = image.getWidth();
    int height = image.getHeight();
    GridBuilder<Array2D> bytes =
        Array2D.builder(device, width, height).withElementType(ElementType.UINT8).uninitialized();
    if (image.getType() == BufferedImage.TYPE_BYTE_GRAY) {
      return filled(bytes, grid -> grid.upload((byte[]) samples(image)));
    } else if (image.getType() == BufferedImage.TYPE_USHORT_GRAY) {
      return filled(
          bytes.withElementType(ElementType.UINT16), grid -> grid.upload((short[]) samples(image)));
    }
    int[] pixels = image.getRGB(0, 0, width, height, null, 0, width);
    Arrays.setAll(pixels, i -> Integer.rotateLeft(pixels[i], Byte.SIZE));
    ByteBuffer rgba = ByteBuffer.allocate(Math.multiplyExact(RGBA, pixels.length));
    rgba.order(ByteOrder.BIG_ENDIAN).asIntBuffer().put(pixels);
    return filled(bytes.withChannels(RGBA), grid -> grid.upload(rgba));
  }

  private static void requireGreyOrColour(Array2D slice) {
    if (slice.channels() != 1 && slice.channels() != RGBA) {
      throw new IllegalArgumentException("a picture has 1 or 4 channels, not " + slice.channels());
    }
  }

  private static BufferedImage scaled(Array2D slice, double scale, double offset) {
    try (Array2D bytes =
        Array2D.builder(slice.device(), slice.width(), slice.height())
            .withElementType(ElementType.UINT8)
            .withChannels(slice.channels())
            .uninitialized()
            .build()) {
      Array2D onStream = bytes.on(slice.stream());
      Ops.convert(slice, onStream, scale, offset);
      return ofBytes(onStream);
    }
  }

  private static BufferedImage ofBytes(Array2D slice) {
    byte[] values = slice.toByteArray();
    if (slice.channels() == 1) {
      return withSamples(slice, BufferedImage.TYPE_BYTE_GRAY, values);
    }
    int[] pixels = new int[values.length / RGBA];
    ByteBuffer.wrap(values).order(ByteOrder.BIG_ENDIAN).asIntBuffer().get(pixels);
    Arrays.setAll(pixels, i -> Integer.rotateRight(pixels[i], Byte.SIZE));
    return withSamples(slice, BufferedImage.TYPE_INT_ARGB, pixels);
  }

  private static BufferedImage withSamples(Array2D slice, int imageType, Object samples) {
    BufferedImage image = new BufferedImage(slice.width(), slice.height(), imageType);
    image.getRaster().setDataElements(0, 0, slice.width(), slice.height(), samples);
    return image;
  }

  /** The raster's own values: {@code getRGB} would bend grey ones through a gamma curve. */
  private static Object samples(BufferedImage image) {
    return image.getRaster().getDataElements(0, 0, image.getWidth(), image.getHeight(), null);
  }

  private static Array2D filled(GridBuilder<Array2D> builder, Consumer<Array2D> upload) {
    Array2D grid = builder.build();
    try {
      upload.accept(grid);
      return grid;
    } catch (RuntimeException | Error failure) {
      grid.close();
      throw failure;
    }
  }
}
