package dev.cuboid.tests.ops;

import static dev.cuboid.ElementType.FLOAT32;
import static dev.cuboid.ElementType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Ops;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StatisticsTest extends OperationFixture {
  /** For each value of at most 100 in size, against a compensated sum. Min and max are exact. */
  private static final double TOLERANCE_A_VALUE = 1e-13;

  @Test
  void everyTypeCountsAllItsChannels() {
    for (ElementType type : ElementType.values()) {
      Values values = Values.random(new Extent(37, 11, 5), 2, type);
      check(values, holding(values, type));
    }
  }

  @Test
  void anyShapeIsCovered() {
    for (Values values :
        List.of(
            randomFloats(1, 1, 1),
            randomFloats(5003, 3, 1),
            randomFloats(1, 1, 263),
            randomFloats(1, 301, 1))) {
      check(values, holding(values, FLOAT32, Storage.DENSE));
    }
  }

  /** Narrow types are read 16 bytes at a time, with loose values at both ends of a row. */
  @ParameterizedTest
  @EnumSource(names = {"UINT8", "INT8", "UINT16", "INT16", "FLOAT16"})
  void noValueOfANarrowTypeIsMissedOrCountedTwice(ElementType type) {
    Random random = new Random(type.bytes());
    for (int width : new int[] {1, 14, 30, 190, 385, 700, 3073, 7001}) {
      Values values = Values.random(new Extent(width, 3, 2), 1, type);
      values.flat[random.nextBoolean() ? 0 : random.nextInt(values.flat.length)] = 127;
      check(values, holding(values, type, Storage.DENSE));
    }
  }

  @Test
  void extremesNeedNotStraddleZero() {
    assertEquals(-2, Ops.max(holding(Values.row(-3, -2, -9))));
    assertEquals(2, Ops.min(holding(Values.row(3, 2, 9))));
  }

  @Test
  void smallValuesAreNotLostBesideALargeOne() {
    Values values = Values.of(new Extent(999, 9), 1, (x, y, z, c) -> x + y == 0 ? 0x1p40 : 1);
    assertEquals(0x1p40 + 999 * 9 - 1, Ops.sum(holding(values)));
  }

  @Test
  void nanWinsWhereverItLies() {
    for (int index : new int[] {0, 777, 1000}) {
      Values values = randomFloats(13, 11, 7);
      values.flat[index] = Double.NaN;
      check(values, holding(values));
    }
  }

  @Test
  void sumsAreTheSameBitsInAnyStorageAndThread() {
    Values values = Values.random(new Extent(129, 17, 3), 1, FLOAT64);
    Volume3D pitched = holding(values, FLOAT64);
    Volume3D pinned = holding(values, FLOAT64, Storage.PINNED_HOST);
    double sum = Ops.sum(pinned);
    double max = Ops.max(pinned);
    IntStream.range(0, 32)
        .parallel()
        .forEach(
            i -> {
              assertEquals(sum, Ops.sum(pitched));
              assertEquals(max, Ops.max(pitched));
            });
  }

  private static void check(Values values, Grid grid) {
    DoubleSummaryStatistics expected = Arrays.stream(values.flat).summaryStatistics();
    String what = grid.toString();
    assertEquals(expected.getMin(), Ops.min(grid), 0, what);
    assertEquals(expected.getMax(), Ops.max(grid), 0, what);
    assertEquals(expected.getSum(), Ops.sum(grid), TOLERANCE_A_VALUE * values.flat.length, what);
    assertEquals(expected.getAverage(), Ops.mean(grid), TOLERANCE_A_VALUE, what);
  }
}
