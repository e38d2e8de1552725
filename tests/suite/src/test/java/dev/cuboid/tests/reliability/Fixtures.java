package dev.cuboid.tests.reliability;

import dev.cuboid.Extent;
import dev.cuboid.KernelSource;
import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.nvrtc.CudaCompiler;
import dev.cuboid.internal.nvrtc.Source;
import dev.cuboid.tests.support.Floats;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** The kernels and data that these tests share. */
final class Fixtures {
  static final String SOURCE =
      """
      #include <cuboid.cuh>
      extern "C" __global__ void add(cuboid::View3D<float> in, cuboid::View3D<float> out, float k) {
        int3 p = cuboid::index3D();
        if (out.contains(p)) out(p.x, p.y, p.z) = in(p.x, p.y, p.z) + k;
      }
      extern "C" __global__ void fetch(cudaTextureObject_t in, cuboid::View3D<float> out) {
        int3 p = cuboid::index3D();
        if (out.contains(p)) out(p.x, p.y, p.z) = tex3D<float>(in, p.x + .5f, p.y + .5f, p.z + .5f);
      }
      extern "C" __global__ void stray(long long address) {
        *(float*) address = 1;
      }
      """;

  /** Held, because the logging system forgets the handlers of a logger that nobody holds. */
  private static final Logger LOGGER = Logger.getLogger("dev.cuboid");

  private Fixtures() {}

  static byte[] ptx() {
    Source source =
        Source.of("fixtures.cu", SOURCE).withHeader("cuboid.cuh", KernelSource.cuboidHeader());
    return CudaCompiler.compile(source, Architecture.ptx(75)).image();
  }

  /** Element i is {@code first + i}. */
  static float[] ramp(Extent extent, int first) {
    return Floats.rampFrom(first, (int) extent.elements());
  }

  static float[] poison(Extent extent) {
    return Floats.filled((int) extent.elements(), Float.NaN);
  }

  /** Diverts Cuboid's warnings into a list for good, so this is for a JVM of the test's own. */
  static List<String> divertWarnings() {
    List<String> warnings = new CopyOnWriteArrayList<>();
    LOGGER.setUseParentHandlers(false);
    LOGGER.addHandler(
        new Handler() {
          @Override
          public void publish(LogRecord entry) {
            if (!warnings.contains(entry.getMessage())) {
              warnings.add(entry.getMessage());
            }
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        });
    return warnings;
  }
}
