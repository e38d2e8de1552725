package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.KernelSource;
import dev.cuboid.junit.CuboidTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@CuboidTest
@Tag("nvrtc")
class SystemHeadersTest {
  private static final String SOURCE =
      """
      #include <float.h>
      #include <math.h>
      #include <stdint.h>
      __global__ void get(double* out) { out[0] = uint16_t(-1); out[1] = FLT_MAX; out[2] = M_PI; }
      """;

  @Test
  void theUsualHeadersHaveStandIns(Device gpu) {
    assertGives(gpu, KernelSource.of(SOURCE), 65_535, Float.MAX_VALUE, Math.PI);
  }

  @Test
  void theUsersOwnHeadersComeFirst(Device gpu, @TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("float.h"), "#define FLT_MAX 2\n");
    KernelSource source =
        KernelSource.of(SOURCE).withOptions("-I" + folder).withHeader("math.h", "#define M_PI 3");
    assertGives(gpu, source, 65_535, 2, 3);
  }

  private static void assertGives(Device gpu, KernelSource source, double... expected) {
    try (DeviceBuffer out = DeviceBuffer.of(gpu, new double[] {-1, -1, -1})) {
      gpu.compile(source).kernel("get").launch(ONE, out);
      assertArrayEquals(expected, out.toDoubleArray());
    }
  }
}
