package dev.cuboid.tests.ops;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Gives tests their grids. Each is a region at an odd origin in a poisoned volume, and a test fails
 * if anything around a region has changed by its end.
 */
@CuboidTest
abstract class OperationFixture {
  static final List<Boundary> BOUNDARIES =
      List.of(
          Boundary.NEAREST,
          Boundary.REFLECT,
          Boundary.MIRROR,
          Boundary.WRAP,
          Boundary.constant(7.5));

  static final double POISON = 123;

  Device gpu;

  private record Framed(Volume3D frame, Volume3D region) {}

  private final List<Framed> made = new ArrayList<>();

  @BeforeEach
  void useDevice(Device device) {
    gpu = device;
  }

  @AfterEach
  void checkFrames() {
    try {
      for (Framed framed : made) {
        Volume3D frame = framed.frame();
        framed.region().fill(POISON);
        Values.of(frame.extent(), frame.channels(), (x, y, z, c) -> POISON)
            .assertIn(frame, 0, "around a region");
      }
    } finally {
      made.forEach(framed -> framed.frame().close());
    }
  }

  Volume3D poisoned(Extent extent, int channels, ElementType type, Storage storage) {
    Volume3D frame =
        Volume3D.builder(gpu, extent.width() + 4, extent.height() + 2, extent.depth() + 2)
            .withElementType(type)
            .withChannels(channels)
            .withStorage(storage)
            .uninitialized()
            .build();
    Volume3D region = frame.region(3, 1, 1, extent.width(), extent.height(), extent.depth());
    made.add(new Framed(frame, region));
    frame.fill(POISON);
    return region;
  }

  Volume3D poisoned(Extent extent, int channels, ElementType type) {
    return poisoned(extent, channels, type, Storage.PITCHED);
  }

  Volume3D poisoned(Extent extent) {
    return poisoned(extent, 1, ElementType.FLOAT32);
  }

  Volume3D holding(Values values, ElementType type, Storage storage) {
    Volume3D grid = poisoned(values.extent, values.channels, type, storage);
    values.uploadTo(grid);
    return grid;
  }

  Volume3D holding(Values values, ElementType type) {
    return holding(values, type, Storage.PITCHED);
  }

  Volume3D holding(Values values) {
    return holding(values, ElementType.FLOAT32);
  }

  static Values randomFloats(int width, int height, int depth) {
    return Values.random(new Extent(width, height, depth), 1, ElementType.FLOAT32);
  }
}
