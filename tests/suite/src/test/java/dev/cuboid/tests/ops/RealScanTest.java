package dev.cuboid.tests.ops;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Boundary;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Ops;
import dev.cuboid.tests.support.SharedData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** An MRI scan, against values that NumPy and SciPy gave for it. */
class RealScanTest extends OperationFixture {
  private static final Extent EXTENT = new Extent(33, 41, 25);
  private static final int HEADER_BYTES = 352;

  @Test
  void statisticsAreExact() throws IOException {
    Volume3D scan = scan();
    assertEquals(-610, Ops.min(scan));
    assertEquals(30_393, Ops.max(scan));
    assertEquals(284_166_082, Ops.sum(scan));
  }

  @Test
  void gaussianInFloatsIsWithinFiveThousandths() throws IOException {
    checkGaussian(ElementType.FLOAT32, 0.005);
  }

  @Test
  void gaussianInDoublesMatchesEveryKnownDigit() throws IOException {
    checkGaussian(ElementType.FLOAT64, 0.0005);
  }

  private void checkGaussian(ElementType type, double tolerance) throws IOException {
    Volume3D out = poisoned(EXTENT, 1, type);
    Ops.gaussian(scan(), out, 1.5, Boundary.NEAREST);
    assertEquals(7396.212, out.get(16, 20, 12), tolerance);
    assertEquals(8078.165, out.get(0, 0, 0), tolerance);
    assertEquals(6975.594, out.get(7, 5, 3), tolerance);
  }

  private Volume3D scan() throws IOException {
    byte[] file = Files.readAllBytes(SharedData.file("data/anatomical.nii"));
    Volume3D scan = poisoned(EXTENT, 1, ElementType.INT16);
    scan.upload(ByteBuffer.wrap(file).position(HEADER_BYTES));
    return scan;
  }
}
