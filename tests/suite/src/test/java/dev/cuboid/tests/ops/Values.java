package dev.cuboid.tests.ops;

import static dev.cuboid.tests.support.Boundaries.bounce;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Boundary;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;

/** The values of a grid of any type, as doubles on the host: what the references compute with. */
final class Values {
  final Extent extent;
  final int channels;
  final double[] flat;

  interface AtPosition {
    double get(int x, int y, int z, int channel);
  }

  private Values(Extent extent, int channels) {
    this.extent = extent;
    this.channels = channels;
    this.flat = new double[Math.toIntExact(extent.elements() * channels)];
  }

  static Values of(Extent extent, int channels, AtPosition function) {
    Values values = new Values(extent, channels);
    int next = 0;
    for (int z = 0; z < extent.depth(); z++) {
      for (int y = 0; y < extent.height(); y++) {
        for (int x = 0; x < extent.width() * channels; x++) {
          values.flat[next++] = function.get(x / channels, y, z, x % channels);
        }
      }
    }
    return values;
  }

  static Values row(double... values) {
    return of(new Extent(values.length, 1), 1, (x, y, z, c) -> values[x]);
  }

  /** Seeded values of at most 100 in size, which the type holds exactly. */
  static Values random(Extent extent, int channels, ElementType type) {
    Random random = new Random(extent.elements() * channels);
    return of(extent, channels, (x, y, z, c) -> random.nextDouble(-100, 100)).as(type);
  }

  static Values download(Grid grid) {
    Values values = new Values(grid.extent(), grid.channels());
    ByteBuffer bytes = ByteBuffer.allocate(values.flat.length * grid.elementType().bytes());
    grid.download(bytes);
    Arrays.setAll(values.flat, i -> Numbers.read(bytes, grid.elementType()));
    return values;
  }

  void uploadTo(Grid grid) {
    ByteBuffer bytes = ByteBuffer.allocate(flat.length * grid.elementType().bytes());
    Arrays.stream(flat).forEach(value -> Numbers.write(bytes, grid.elementType(), value));
    grid.upload(bytes.flip());
  }

  double get(int x, int y, int z, int channel) {
    return flat[channel + channels * (x + extent.width() * (y + extent.height() * z))];
  }

  /** The value at any position, inside or not. */
  double get(int x, int y, int z, int channel, Boundary boundary) {
    int insideX = bounce(x, extent.width(), boundary);
    int insideY = bounce(y, extent.height(), boundary);
    int insideZ = bounce(z, extent.depth(), boundary);
    return (insideX | insideY | insideZ) < 0
        ? boundary.value()
        : get(insideX, insideY, insideZ, channel);
  }

  Values map(DoubleUnaryOperator function) {
    return of(extent, channels, (x, y, z, c) -> function.applyAsDouble(get(x, y, z, c)));
  }

  Values as(ElementType type) {
    return map(value -> Numbers.round(value, type));
  }

  /** Fails unless a grid holds these values. A NaN matches only a NaN. */
  void assertIn(Grid grid, double tolerance, Object what) {
    assertEquals(extent, grid.extent());
    double[] actual = download(grid).flat;
    for (int i = 0; i < flat.length; i++) {
      int index = i;
      assertEquals(flat[i], actual[i], tolerance, () -> what + ", " + grid + ", index " + index);
    }
  }
}
