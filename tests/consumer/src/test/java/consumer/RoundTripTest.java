package consumer;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.junit.CuboidTest;
import org.junit.jupiter.api.Test;

@CuboidTest
class RoundTripTest {
  @Test
  void roundTrips(Device gpu) {
    float[] pixels = {1, 2, 3, 4, 5, 6};
    try (Array2D image = Array2D.of(gpu, pixels, 3, 2)) {
      assertArrayEquals(pixels, image.toFloatArray());
    }
  }
}
