package dev.cuboid.tests.reliability;

import static dev.cuboid.tests.reliability.Fixtures.ramp;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.Extent;
import dev.cuboid.GpuStream;
import dev.cuboid.Kernel;
import dev.cuboid.Program;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** What the threads of {@link Stress} do: jobs of their own, and races over shared objects. */
final class StressSteps implements AutoCloseable {
  private static final int SHARED = 4;
  private static final Extent SHARED_EXTENT = new Extent(19, 7, 5);
  private static final List<Job> JOBS =
      Arrays.stream(Job.values()).filter(job -> job != Job.COMPILE).toList();

  /** Objects that any thread may close while others use them. */
  private record Shared(Device gpu, Kernel add, GpuStream stream, Volume3D volume, int first) {
    void close() {
      volume.close();
      stream.close();
      gpu.close();
    }
  }

  private final Device gpu;
  private final byte[] ptx;
  private final Program program;
  private final AtomicReferenceArray<Shared> shared = new AtomicReferenceArray<>(SHARED);

  /** So that a thousand threads' large arrays fit the heap. */
  private final Semaphore largeCopies = new Semaphore(8);

  StressSteps(Device gpu, byte[] ptx) {
    this.gpu = gpu;
    this.ptx = ptx;
    this.program = gpu.load(ptx);
    for (int i = 0; i < SHARED; i++) {
      shared.set(i, newShared(i));
    }
  }

  /** Takes one step, and names its outcome. Throws if anything is wrong. */
  String take(SplittableRandom random) {
    int choice = random.nextInt(100);
    if (choice < 50) {
      return runJob(random);
    } else if (choice < 90) {
      return useShared(shared.get(random.nextInt(SHARED)), random);
    } else if (choice < 96) {
      shared.getAndSet(random.nextInt(SHARED), newShared(random.nextInt(1000))).close();
      return "replace";
    }
    assertEquals(3, DeviceBuffer.of(gpu, new float[] {1, 2, 3}).get(2));
    return "leak";
  }

  private String runJob(SplittableRandom random) {
    Job job = JOBS.get(random.nextInt(JOBS.size()));
    Storage storage = List.of(Storage.values()).get(random.nextInt(Storage.values().length));
    boolean large = job.onlyCopies() && random.nextInt(4) == 0 && largeCopies.tryAcquire();
    int most = large ? 128 : 16;
    Extent extent = new Extent(side(random, most), side(random, most), side(random, most / 2));
    try {
      job.run(new Job.Input(gpu, program, extent, storage, random.nextInt(1000)));
      return large ? "large copy" : job.name();
    } catch (CancellationException interrupted) {
      assertEquals(Job.BRICKS, job, "only a bricked run heeds an interrupt");
      return "cancelled";
    } finally {
      largeCopies.release(large ? 1 : 0);
    }
  }

  private static int side(SplittableRandom random, int most) {
    return random.nextInt(most / 2, most + 1);
  }

  private String useShared(Shared objects, SplittableRandom random) {
    Volume3D volume = objects.volume.on(objects.stream);
    float[] expected = ramp(SHARED_EXTENT, objects.first);
    try (Volume3D own = Volume3D.builder(gpu, SHARED_EXTENT).build()) {
      switch (random.nextInt(5)) {
        case 0 -> Job.assertHolds(expected, volume);
        case 1 -> volume.upload(expected);
        case 2 -> {
          float[] actual = Fixtures.poison(SHARED_EXTENT);
          volume.downloadAsync(actual).join();
          assertArrayEquals(expected, actual);
        }
        case 3 -> {
          volume.copyTo(own);
          Job.assertHolds(expected, own);
        }
        default -> {
          objects.add.on(objects.stream).launch(SHARED_EXTENT, volume, own, 5f);
          Job.assertHolds(ramp(SHARED_EXTENT, objects.first + 5), own);
        }
      }
      return "shared";
    } catch (IllegalStateException refused) {
      if (!refused.getMessage().endsWith("is closed")) {
        throw refused;
      }
      return "closed first";
    }
  }

  private Shared newShared(int first) {
    Device another = Device.open();
    Volume3D volume = Volume3D.builder(another, SHARED_EXTENT).build();
    volume.upload(ramp(SHARED_EXTENT, first));
    return new Shared(another, another.load(ptx).kernel("add"), another.newStream(), volume, first);
  }

  @Override
  public void close() {
    for (int i = 0; i < SHARED; i++) {
      shared.get(i).close();
    }
    program.close();
  }
}
