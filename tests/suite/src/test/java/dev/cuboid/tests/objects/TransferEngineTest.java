package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Floats.filled;
import static dev.cuboid.tests.support.Floats.poison;
import static dev.cuboid.tests.support.Floats.ramp;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.ChildJvm;
import java.util.List;
import org.junit.jupiter.api.Test;

@CuboidTest
class TransferEngineTest {
  private static final int SIDE = 2000;

  @Test
  void copiesKeepTheirPlaceAmongQueuedWork(Device gpu) {
    float[] ramp = ramp(SIDE * SIDE);
    try (Array2D first = Array2D.zeros(gpu, SIDE, SIDE);
        Array2D second = Array2D.like(first)) {
      for (int round = 1; round <= 3; round++) {
        first.fill(round);
        first.copyTo(second);
        first.upload(ramp);
        assertArrayEquals(filled(ramp.length, round), second.toFloatArray());
        first.copyTo(second);
        assertArrayEquals(ramp, second.toFloatArray());
      }
    }
  }

  /** Many threads and a small ring, so that uploads wrap around it and join their chunks. */
  @Test
  void largeBoxesSurviveBeingCutUpAndJoined() throws Exception {
    List<String> options = List.of("-Dcuboid.transfer.pinnedMiB=16", "-Dcuboid.transfer.threads=6");
    ChildJvm.run(LargeBoxes.class, options).assertSucceeded();
  }

  static final class LargeBoxes {
    public static void main(String[] arguments) {
      try (Device gpu = Device.open()) {
        for (Storage storage : List.of(Storage.PITCHED, Storage.CUDA_ARRAY)) {
          roundTrip(gpu, storage, 301, 299, 101);
          roundTrip(gpu, storage, 1501, 1001, 3);
        }
        roundTrip(gpu, Storage.DENSE, 1_000_003, 2, 2);
      }
    }

    private static void roundTrip(Device gpu, Storage storage, int width, int height, int depth) {
      float[] ramp = ramp(width * height * depth);
      try (Volume3D whole =
          Volume3D.builder(gpu, width + 1, height + 1, depth).withStorage(storage).build()) {
        Volume3D box = whole.region(1, 1, 0, width, height, depth);
        box.upload(ramp);
        assertEquals(ramp.length - 1, box.get(width - 1, height - 1, depth - 1));
        float[] back = poison(ramp.length);
        box.download(back);
        assertArrayEquals(ramp, back);
      }
    }
  }
}
