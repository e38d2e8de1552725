package dev.cuboid.tests.ops;

import static dev.cuboid.ElementType.INT64;
import static dev.cuboid.ElementType.UINT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Scope;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.ops.Affine;
import dev.cuboid.ops.Axis;
import dev.cuboid.ops.Interpolation;
import dev.cuboid.ops.Ops;
import dev.cuboid.ops.Projection;
import org.junit.jupiter.api.Test;

/** Operations that only move or pick values keep all 64 bits, which a double would not. */
@CuboidTest
class LongIntegersTest {
  private static final long ODD = (1L << 60) + 1;
  private static final long[] VALUES = {ODD, -ODD, ODD + 2, Long.MAX_VALUE};

  @Test
  void conversionIsExactAndSaturates(Device gpu) {
    try (Scope scope = gpu.newScope()) {
      Array2D signed = scope.own(Array2D.of(gpu, VALUES, 2, 2, INT64));
      Array2D unsigned = scope.own(Array2D.of(gpu, VALUES, 2, 2, UINT64));
      assertArrayEquals(VALUES, converted(scope, signed, INT64));
      assertArrayEquals(
          new long[] {ODD, 0, ODD + 2, Long.MAX_VALUE}, converted(scope, signed, UINT64));
      assertArrayEquals(
          new long[] {ODD, Long.MAX_VALUE, ODD + 2, Long.MAX_VALUE},
          converted(scope, unsigned, INT64));
    }
  }

  private static long[] converted(Scope scope, Array2D in, ElementType type) {
    Array2D out = scope.like(in, type);
    out.fill(123);
    Ops.convert(in, out);
    return out.toLongArray();
  }

  @Test
  void nearestResamplingAndExtremesAreExact(Device gpu) {
    try (Array2D image = Array2D.of(gpu, VALUES, 2, 2, INT64);
        Array2D row = Array2D.of(gpu, new long[] {123, 123}, 2, 1, INT64)) {
      Ops.project(image, row, Axis.Y, Projection.MIN);
      assertArrayEquals(new long[] {ODD, -ODD}, row.toLongArray());
      Ops.project(image, row, Axis.X, Projection.MAX);
      assertArrayEquals(new long[] {ODD, Long.MAX_VALUE}, row.toLongArray());
      Ops.resample(image, row, Affine.translation(1, -1, 0), Interpolation.NEAREST, Boundary.WRAP);
      assertArrayEquals(new long[] {Long.MAX_VALUE, ODD + 2}, row.toLongArray());
    }
  }
}
