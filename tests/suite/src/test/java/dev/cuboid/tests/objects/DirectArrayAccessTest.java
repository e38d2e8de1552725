package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Floats.poison;
import static dev.cuboid.tests.support.Floats.ramp;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.Storage;
import dev.cuboid.internal.transfer.Transfers;
import dev.cuboid.tests.support.ChildJvm;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine reaches into arrays directly only without -Xcheck:jni, so these run apart. */
class DirectArrayAccessTest {
  private static final String UNCHECKED = "-XX:-CheckJNICalls";

  @Test
  void copiesMatchTheModel() throws Exception {
    ChildJvm.run(Copies.class, List.of(UNCHECKED)).assertSucceeded();
  }

  static final class Copies {
    public static void main(String[] arguments) {
      try (Device gpu = Device.open()) {
        new RandomBoxCopyTest().smallBoxesMatchTheModel(gpu);
        new RandomBoxCopyTest().boxesLargeEnoughForWorkersMatchTheModel(gpu);
        new RoundTripTest().largeVolumesComeBackEqual(Storage.PITCHED, 1501, 1003, 3, gpu);
        new RoundTripTest().everyJavaTypeHasItsArrays(gpu);
        new RoundTripTest().anOffsetLeavesTheRestOfTheArrayAlone(gpu);
        new NioBufferTest().aSliceOfAHeapBufferKeepsItsOffset(gpu);
        new NioBufferTest().byteOrderAndPositionAreHonoured(false, true, gpu);
      }
      assertTrue(Transfers.packedCopies() > 0, "no copy reached the packer");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseSerialGC"})
  void copiesNeverKeepAFullHeapFromBeingCollected(String collector) throws Exception {
    List<String> options = List.of(UNCHECKED, collector, "-Xmx256m", "-Dcuboid.transfer.threads=8");
    ChildJvm.run(FullHeap.class, options).assertSucceeded();
  }

  /** Each large array fits only once the one before it has been collected. */
  static final class FullHeap {
    static volatile byte[] large = {};

    public static void main(String[] arguments) {
      float[] ramp = ramp(1000 * 1000);
      var allocations =
          CompletableFuture.runAsync(
              () -> {
                for (int i = 0; i < 8; i++) {
                  // Long enough for the engine to return to direct access.
                  LockSupport.parkNanos(250_000_000);
                  large = new byte[0];
                  large = new byte[130 << 20];
                }
              });
      try (Device gpu = Device.open();
          Array2D image = Array2D.zeros(gpu, 1000, 1000)) {
        float[] back = poison(ramp.length);
        do {
          image.upload(ramp);
          image.download(back);
        } while (!allocations.isDone());
        assertArrayEquals(ramp, back);
      }
      allocations.join();
      assertTrue(Transfers.packedCopies() > 0, "no copy reached the packer");
    }
  }
}
