package dev.cuboid.tests.launch;

import dev.cuboid.Extent;

/** What the tests of kernels share. */
final class Fixtures {
  static final Extent ONE = new Extent(1, 1);

  static final String SCALE =
      """
      #include <cuboid.cuh>
      extern "C" __global__ void scale(cuboid::View3D<float> in, cuboid::View3D<float> out, float k) {
        int3 p = cuboid::index3D();
        if (out.contains(p)) out(p.x, p.y, p.z) = k * in(p.x, p.y, p.z);
      }\
      """;

  private Fixtures() {}
}
