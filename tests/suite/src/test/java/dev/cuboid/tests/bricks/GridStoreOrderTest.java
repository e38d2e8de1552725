package dev.cuboid.tests.bricks;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Device;
import dev.cuboid.DriverException;
import dev.cuboid.Extent;
import dev.cuboid.GpuStream;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.BrickException;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.Floats;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Bricks follow the earlier work on a grid's stream. The emulator puts queued work off until
 * something waits for it, so there a missing wait always shows.
 */
@CuboidTest
class GridStoreOrderTest {
  private static final Extent WHOLE = new Extent(8, 6, 4);
  private static final float[] SEVENS = Floats.filled((int) WHOLE.elements(), 7);
  private static final Bricks<Volume3D> BRICKS = Bricks.in3D().withBrickExtent(new Extent(8, 3, 2));
  private static final List<UnaryOperator<BrickStore>> DIRECT_AND_FORWARDED =
      List.of(store -> store, ForwardingStore::new);

  /** The stream that the store's grid names, when the earlier work is on a private one. */
  enum Named {
    THAT_STREAM,
    THAT_STREAM_NOW_CLOSED,
    THE_DEFAULT_STREAM;

    BrickStore store(Volume3D volume, GpuStream stream) {
      BrickStore store = BrickStore.of(this == THE_DEFAULT_STREAM ? volume : volume.on(stream));
      if (this == THAT_STREAM_NOW_CLOSED) {
        stream.close();
      }
      return store;
    }
  }

  @ParameterizedTest
  @EnumSource
  void readingSeesEarlierWork(Named named, Device gpu) {
    for (UnaryOperator<BrickStore> wrap : DIRECT_AND_FORWARDED) {
      for (Storage storage : List.of(Storage.PITCHED, Storage.PINNED_HOST)) {
        try (GpuStream stream = gpu.newStream();
            Volume3D volume = Volume3D.builder(gpu, WHOLE).withStorage(storage).build()) {
          var unused = volume.on(stream).uploadAsync(Shifts.ramp(WHOLE));
          volume.on(stream).fill(7);
          assertArrayEquals(SEVENS, read(gpu, wrap.apply(named.store(volume, stream))));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void writingFollowsEarlierReadsAndWrites(Named named, Device gpu) {
    for (UnaryOperator<BrickStore> wrap : DIRECT_AND_FORWARDED) {
      try (GpuStream stream = gpu.newStream();
          Volume3D volume = Volume3D.builder(gpu, WHOLE).build();
          Volume3D before = Volume3D.like(volume)) {
        volume.upload(Shifts.ramp(WHOLE));
        volume.on(stream).copyTo(before);
        volume.on(stream).fill(-1);

        BRICKS
            .withOutput(wrap.apply(named.store(volume, stream)))
            .map(gpu, brick -> brick.output().fill(7));

        assertArrayEquals(SEVENS, volume.toFloatArray());
        assertArrayEquals(Shifts.ramp(WHOLE), before.toFloatArray());
      }
    }
  }

  @Test
  @EmulatorOnly
  void theStreamMayBeOfAnotherDevice(Device gpu) {
    Emulator.setDeviceCount(2);
    try (Device second = Device.open(1);
        GpuStream stream = second.newStream();
        Volume3D volume = Volume3D.builder(second, WHOLE).build()) {
      BrickStore store = BrickStore.of(volume.on(stream));
      volume.on(stream).fill(7);
      assertArrayEquals(SEVENS, read(gpu, store));

      volume.on(stream).fill(-1);
      BRICKS.withOutput(store).map(gpu, brick -> brick.output().fill(7));
      assertArrayEquals(SEVENS, volume.toFloatArray());
    } finally {
      Emulator.restoreSettings();
    }
  }

  @Test
  @EmulatorOnly
  void earlierWorkThatFailedFailsTheRun(Device gpu) {
    try (GpuStream stream = gpu.newStream();
        Volume3D volume = Volume3D.builder(gpu, WHOLE).build()) {
      Emulator.failCall(1);
      var upload = volume.on(stream).uploadAsync(SEVENS);
      assertTrue(upload.handle((done, failure) -> failure != null).join());

      BrickException failure =
          assertThrows(BrickException.class, () -> read(gpu, BrickStore.of(volume.on(stream))));
      assertInstanceOf(DriverException.class, failure.getCause());
    } finally {
      Emulator.restoreSettings();
    }
  }

  private static float[] read(Device gpu, BrickStore input) {
    float[] seen = Shifts.poison(WHOLE);
    BRICKS
        .withInput(input)
        .withOutput(Shifts.store(seen, WHOLE))
        .map(gpu, brick -> brick.input().copyTo(brick.output()));
    return seen;
  }
}
