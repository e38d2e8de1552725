package dev.cuboid.tests.ops;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Ops;
import org.junit.jupiter.api.Test;

/** Every result here is exact. */
class ConvertTest extends OperationFixture {
  private static final Values AWKWARD =
      Values.row(
          0,
          -0.0,
          0.5,
          1.5,
          2.5,
          -0.5,
          -1.5,
          127.5,
          -128.5,
          255.5,
          32_767.5,
          -32_768.5,
          65_519,
          65_520,
          65_535.5,
          16_777_217,
          3e9,
          -3e9,
          5e9,
          1e-7,
          1e300,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY);

  @Test
  void everyPairOfTypesRoundsToEvenAndSaturates() {
    for (ElementType from : ElementType.values()) {
      Values values = AWKWARD.as(from);
      Volume3D in = holding(values, from);
      for (ElementType to : ElementType.values()) {
        Volume3D out = poisoned(values.extent, 1, to);
        Ops.convert(in, out);
        values.as(to).assertIn(out, 0, from);
      }
    }
  }

  @Test
  void scaleAndOffsetApplyToEveryChannel() {
    for (int channels : new int[] {1, 2, 3, 4}) {
      Values values = Values.random(new Extent(131, 11, 3), channels, ElementType.INT16);
      Volume3D out = poisoned(values.extent, channels, ElementType.UINT8);
      Ops.convert(holding(values, ElementType.INT16), out, 1.7, 99.25);
      values.map(v -> Math.fma(v, 1.7, 99.25)).as(ElementType.UINT8).assertIn(out, 0, channels);
    }
  }
}
