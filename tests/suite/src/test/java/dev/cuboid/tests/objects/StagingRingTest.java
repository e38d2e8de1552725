package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Floats.poison;
import static dev.cuboid.tests.support.Floats.ramp;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.CurrentContext;
import dev.cuboid.Device;
import dev.cuboid.Storage;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUcontext;
import dev.cuboid.jcuda.driver.CUdevice;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.jcuda.driver.CUstream_flags;
import dev.cuboid.jcuda.driver.JCudaDriver;
import dev.cuboid.tests.support.ChildJvm;
import dev.cuboid.tests.support.EmulatorOnly;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How copies share the pinned memory that they pass through. Each test has a JVM of its own. */
class StagingRingTest {
  private static final int SIDE = 2000;

  /** With the least ring, these threads must take turns. */
  @ParameterizedTest
  @CsvSource({"8, 1", "24, 16"})
  void manyThreadsShareARing(int pinnedMiB, int threads) throws Exception {
    List<String> options =
        List.of("-Dcuboid.transfer.pinnedMiB=" + pinnedMiB, "-Dcuboid.transfer.threads=" + threads);
    ChildJvm.run(Crowd.class, options).assertSucceeded();
  }

  static final class Crowd {
    public static void main(String[] arguments) {
      try (Device gpu = Device.open()) {
        List<CompletableFuture<Void>> copies = new ArrayList<>();
        for (int side : new int[] {3, 100, 300, 700, 1100, 1300}) {
          copies.add(
              CompletableFuture.runAsync(
                  () -> roundTrips(gpu, side), task -> new Thread(task).start()));
        }
        copies.forEach(CompletableFuture::join);
      }
    }

    private static void roundTrips(Device gpu, int side) {
      float[] values = new float[side * side];
      try (Array2D image = Array2D.zeros(gpu, side, side)) {
        for (int round = 0; round < 5; round++) {
          for (int i = 0; i < values.length; i++) {
            values[i] = i + round + side;
          }
          float[] back = poison(values.length);
          image.upload(values);
          image.download(back);
          assertArrayEquals(values, back);
        }
      }
    }
  }

  @Test
  void contextsTakeAFullRingFromEachOther() throws Exception {
    ChildJvm.run(TwoContexts.class, List.of("-Dcuboid.transfer.pinnedMiB=8")).assertSucceeded();
  }

  static final class TwoContexts {
    public static void main(String[] arguments) {
      JCudaDriver.setExceptionsEnabled(true);
      float[] ramp = ramp(SIDE * SIDE);
      long bytes = (long) Float.BYTES * ramp.length;
      try (Device gpu = Device.open();
          Array2D image = Array2D.of(gpu, ramp, SIDE, SIDE)) {
        CUdevice device = new CUdevice();
        JCudaDriver.cuDeviceGet(device, gpu.ordinal());
        CUcontext other = new CUcontext();
        JCudaDriver.cuCtxCreate(other, 0, device);
        CUdeviceptr memory = new CUdeviceptr();
        JCudaDriver.cuMemAlloc(memory, bytes);
        JCudaDriver.cuMemcpyHtoD(memory, Pointer.to(image.toFloatArray()), bytes);
        assertArrayEquals(ramp, image.toFloatArray());
        float[] back = poison(ramp.length);
        JCudaDriver.cuMemcpyDtoH(Pointer.to(back), memory, bytes);
        assertArrayEquals(ramp, back);
        JCudaDriver.cuCtxDestroy(other);
        assertArrayEquals(ramp, image.toFloatArray());
      }
    }
  }

  @Test
  void contextsComeAndGoWhileOthersCopy() throws Exception {
    ChildJvm.run(Churn.class, List.of("-Dcuboid.transfer.pinnedMiB=32")).assertSucceeded();
  }

  static final class Churn {
    public static void main(String[] arguments) {
      JCudaDriver.setExceptionsEnabled(true);
      JCudaDriver.cuInit(0);
      Stream.generate(() -> CompletableFuture.runAsync(Churn::run, it -> new Thread(it).start()))
          .limit(3)
          .toList()
          .forEach(CompletableFuture::join);
    }

    private static void run() {
      float[] ramp = ramp(SIDE * SIDE / 2);
      long bytes = (long) Float.BYTES * ramp.length;
      CUdevice device = new CUdevice();
      JCudaDriver.cuDeviceGet(device, 0);
      for (int round = 0; round < 4; round++) {
        CUcontext context = new CUcontext();
        JCudaDriver.cuCtxCreate(context, 0, device);
        CUdeviceptr memory = new CUdeviceptr();
        JCudaDriver.cuMemAlloc(memory, bytes);
        float[] back = poison(ramp.length);
        JCudaDriver.cuMemcpyHtoD(memory, Pointer.to(ramp), bytes);
        JCudaDriver.cuMemcpyDtoH(Pointer.to(back), memory, bytes);
        assertArrayEquals(ramp, back);
        JCudaDriver.cuCtxDestroy(context);
      }
    }
  }

  @Test
  void aStalledStreamHoldsNoRingSpace() throws Exception {
    ChildJvm.run(Stall.class, List.of("-Dcuboid.transfer.pinnedMiB=8")).assertSucceeded();
  }

  static final class Stall {
    public static void main(String[] arguments) throws Exception {
      JCudaDriver.setExceptionsEnabled(true);
      float[] ramp = ramp(SIDE * SIDE);
      var gate = new CompletableFuture<Void>();
      try (Device gpu = Device.open();
          CurrentContext current = gpu.makeCurrent();
          Array2D stalled = Array2D.builder(gpu, SIDE, SIDE).withStorage(Storage.DENSE).build();
          Array2D free = Array2D.of(gpu, ramp, SIDE, SIDE)) {
        CUstream stream = newStream(CUstream_flags.CU_STREAM_NON_BLOCKING);
        JCudaDriver.cuLaunchHostFunc(stream, ignored -> gate.join(), null);
        Thread blocked = new Thread(() -> uploadOn(stream, stalled, ramp));
        blocked.start();
        blocked.join(300);

        assertArrayEquals(ramp, free.toFloatArray());
        assertTrue(blocked.isAlive());
        assertEquals(0, stalled.get(5, 0));
        gate.complete(null);
        blocked.join();
        assertArrayEquals(ramp, stalled.toFloatArray());
      }
    }
  }

  @Test
  void anIdleStreamBehindAStalledDefaultStreamHoldsNoRingSpace() throws Exception {
    ChildJvm.run(DefaultStall.class, List.of("-Dcuboid.transfer.pinnedMiB=8")).assertSucceeded();
  }

  static final class DefaultStall {
    public static void main(String[] arguments) throws Exception {
      JCudaDriver.setExceptionsEnabled(true);
      float[] ramp = ramp(SIDE * SIDE);
      var gate = new CompletableFuture<Void>();
      try (Device gpu = Device.open();
          CurrentContext current = gpu.makeCurrent();
          Array2D stalled = Array2D.builder(gpu, SIDE, SIDE).withStorage(Storage.DENSE).build();
          Array2D free = Array2D.like(stalled)) {
        CUstream blocking = newStream(CUstream_flags.CU_STREAM_DEFAULT);
        CUstream independent = newStream(CUstream_flags.CU_STREAM_NON_BLOCKING);
        stalled.upload(new float[ramp.length]);
        JCudaDriver.cuLaunchHostFunc(null, ignored -> gate.join(), null);
        Thread blocked = new Thread(() -> uploadOn(blocking, stalled, ramp));
        blocked.start();
        blocked.join(300);

        uploadOn(independent, free, ramp);
        assertTrue(blocked.isAlive());
        gate.complete(null);
        blocked.join();
        assertArrayEquals(ramp, free.toFloatArray());
        assertArrayEquals(ramp, stalled.toFloatArray());
      }
    }
  }

  private static CUstream newStream(int flags) {
    CUstream stream = new CUstream();
    JCudaDriver.cuStreamCreate(stream, flags);
    return stream;
  }

  private static void uploadOn(CUstream stream, Array2D image, float[] values) {
    try (CurrentContext current = image.device().makeCurrent()) {
      CUdeviceptr target = Interop.wrap(new CUdeviceptr(), image.denseAddress());
      JCudaDriver.cuMemcpyHtoDAsync(target, Pointer.to(values), 4L * values.length, stream);
    }
  }

  @Test
  @EmulatorOnly
  void theRingIsPinnedLateStaysBoundedAndIsGivenBack() throws Exception {
    ChildJvm.run(Ring.class, List.of("-Dcuboid.transfer.pinnedMiB=8")).assertSucceeded();
  }

  static final class Ring {
    public static void main(String[] arguments) {
      try (Device gpu = Device.open();
          Array2D image = Array2D.zeros(gpu, 4000, 4000)) {
        assertEquals(0, Emulator.resources().pinnedBytes());
        image.upload(image.toFloatArray());
        assertEquals(8 << 20, Emulator.resources().pinnedBytes());
      }
      assertEquals(0, Emulator.resources().pinnedBytes());
      assertEquals(0, Emulator.resources().contexts());
    }
  }
}
