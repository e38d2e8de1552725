package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.launch.Fixtures.SCALE;
import static dev.cuboid.tests.support.Floats.filled;
import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.DriverException;
import dev.cuboid.Extent;
import dev.cuboid.GpuEvent;
import dev.cuboid.GpuStream;
import dev.cuboid.Kernel;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.ChildJvm;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.Gate;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@CuboidTest
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StreamsTest {
  private static final int LENGTH = 9 * 8 * 7;

  private Device gpu;
  private Kernel scale;
  private GpuStream stream;
  private Volume3D volume;

  @BeforeEach
  void open(Device device) {
    gpu = device;
    scale = gpu.compile(SCALE).kernel("scale");
    stream = gpu.newStream();
    volume = Volume3D.zeros(gpu, 9, 8, 7);
    multiply(stream, 1);
    gpu.synchronize();
  }

  @AfterEach
  void close() {
    volume.close();
    stream.close();
  }

  private void multiply(GpuStream on, float factor) {
    scale.on(on).launch(volume.extent(), volume, volume, factor);
  }

  @Test
  void viewsKeepTheirStream() {
    assertSame(gpu.defaultStream(), volume.stream());
    assertSame(
        stream, volume.on(stream).region(1, 1, 1, 2, 2, 2).slice(1).region(0, 0, 1, 1).stream());
  }

  @Test
  void asynchronousCopiesReturnAtOnceAndKeepTheirOrder() {
    for (GpuStream on : List.of(stream, gpu.defaultStream())) {
      float[] first = filled(LENGTH, -1);
      float[] second = filled(LENGTH, -1);
      try (Gate gate = Gate.on(gpu, on)) {
        Volume3D view = volume.on(on);
        CompletableFuture<Void> uploaded = view.uploadAsync(ramp(LENGTH));
        multiply(on, 2);
        CompletableFuture<Void> doubled = view.downloadAsync(first);
        view.fill(5);
        multiply(on, 3);
        CompletableFuture<Void> last = view.downloadAsync(second);
        assertFalse(uploaded.isDone() || doubled.isDone() || last.isDone());
        gate.open();
        last.join();
      }
      assertArrayEquals(ramp(LENGTH, 2), first);
      assertArrayEquals(filled(LENGTH, 15), second);
    }
  }

  @Test
  void theDefaultStreamIsOrderedWithPendingCopies() {
    try (Gate gate = Gate.on(gpu, stream)) {
      var unused = volume.on(stream).uploadAsync(ramp(LENGTH));
      multiply(gpu.defaultStream(), 2);
      scale
          .on(stream)
          .launch(new Extent(2, 1), volume.slice(0), volume.slice(1).region(0, 0, 2, 1), 1f);
    }
    assertEquals(2, volume.get(1, 0, 1));
    assertEquals(2 * (LENGTH - 1), volume.get(8, 7, 6));
  }

  @Test
  void anEventOrdersTwoStreamsAcrossAPendingCopy() {
    float[] result = filled(LENGTH, -1);
    try (GpuStream other = gpu.newStream();
        Gate gate = Gate.on(gpu, stream)) {
      var unused = volume.on(stream).uploadAsync(ramp(LENGTH));
      try (GpuEvent uploaded = stream.record()) {
        other.waitFor(uploaded);
        assertFalse(uploaded.isDone());
      }
      multiply(other, 2);
      CompletableFuture<Void> done = volume.on(other).downloadAsync(result);
      gate.open();
      done.join();
    }
    assertArrayEquals(ramp(LENGTH, 2), result);
  }

  @Test
  void closingWhatPendingWorkUsesLosesNothing() {
    float[] result = filled(LENGTH, -1);
    CompletableFuture<Void> done;
    try (Gate gate = Gate.on(gpu, stream)) {
      var unused = volume.on(stream).uploadAsync(ramp(LENGTH));
      multiply(stream, 2);
      done = volume.on(stream).downloadAsync(result);
      volume.close();
      stream.close();
      gpu.close();
      assertRefused(IllegalStateException.class, () -> multiply(stream, 2), "closed");
    }
    done.join();
    assertArrayEquals(ramp(LENGTH, 2), result);
  }

  @Test
  void freesAndCallbacksDoNotDeadlockWithCopies() {
    for (int round = 1; round <= 30; round++) {
      CompletableFuture<Double> corner =
          volume
              .on(stream)
              .uploadAsync(filled(LENGTH, round))
              .thenApply(done -> volume.get(0, 0, 0));
      Array2D.zeros(gpu, 4, 4).close();
      assertEquals(round, corner.join());
    }
  }

  @Test
  void pinnedCopiesCompleteTheirFutures() {
    try (Volume3D host = volume.copy(Storage.PINNED_HOST)) {
      for (GpuStream on : List.of(stream, gpu.defaultStream())) {
        host.upload(ramp(LENGTH));
        try (Gate gate = Gate.on(gpu, on)) {
          CompletableFuture<Void> sent = host.copyToAsync(volume.on(on));
          multiply(on, 2);
          CompletableFuture<Void> back = volume.on(on).copyToAsync(host);
          assertFalse(sent.isDone() || back.isDone());
          gate.open();
          back.join();
        }
        assertArrayEquals(ramp(LENGTH, 2), host.toFloatArray());
      }
    }
  }

  @Test
  void eventsMeasureTheTimeBetweenThem() {
    try (GpuEvent start = stream.record()) {
      multiply(stream, 1);
      try (GpuEvent end = stream.record()) {
        assertTrue(end.since(start).compareTo(Duration.ZERO) > 0);
        assertTrue(start.isDone() && end.isDone());
      }
    }
  }

  @Test
  void wrongArgumentsAreRefusedAtOnce() {
    assertRefused(() -> volume.uploadAsync(new float[5]).join(), "float[5]");
    try (GpuStream other = gpu.newStream()) {
      assertRefused(() -> volume.on(stream).copyTo(volume.on(other)), "different streams");
    }
  }

  @Test
  @EmulatorOnly
  void objectsOfAnotherDeviceAreRefused() {
    Emulator.setDeviceCount(2);
    try (Device second = Device.open(1);
        Volume3D far = Volume3D.zeros(second, 9, 8, 7)) {
      assertRefused(() -> scale.launch(ONE, volume, far, 1f), "argument 2", "device 1", "device 0");
      assertRefused(() -> scale.on(second.defaultStream()), "device 1", "device 0");
      assertRefused(() -> far.on(stream), "device 1", "device 0");
      var unused = volume.on(stream).uploadAsync(ramp(LENGTH));
      volume.copyToAsync(far).join();
      assertArrayEquals(ramp(LENGTH), far.toFloatArray());
    } finally {
      Emulator.restoreSettings();
    }
  }

  @Test
  @EmulatorOnly
  void aFailedCopyFailsLaterFuturesUntilItIsReported() {
    Volume3D view = volume.on(stream);
    float[] result = filled(LENGTH, -1);
    Emulator.failCall(1, 999);
    assertThrows(CompletionException.class, () -> view.uploadAsync(ramp(LENGTH)).join());
    assertThrows(CompletionException.class, () -> view.downloadAsync(result).join());
    assertThrows(CompletionException.class, () -> stream.whenDone().join());
    assertArrayEquals(filled(LENGTH, -1), result);
    assertEquals(999, assertThrows(DriverException.class, stream::synchronize).code());
    view.uploadAsync(ramp(LENGTH)).join();
    assertArrayEquals(ramp(LENGTH), view.toFloatArray());
  }

  @Test
  void aFaultCompletesFuturesExceptionally() throws IOException, InterruptedException {
    ChildJvm.run(Faulting.class, List.of()).assertSucceeded();
  }

  static final class Faulting {
    public static void main(String[] arguments) {
      try (Device gpu = Device.open();
          GpuStream stream = gpu.newStream();
          DeviceBuffer data = DeviceBuffer.zeros(gpu, 4)) {
        Kernel crash = gpu.compile("__global__ void crash(int* p) { *p = 1; }").kernel("crash");
        crash.on(stream).launch(ONE, (Object) null);
        assertFaults(stream.whenDone());
        assertFaults(data.on(stream).downloadAsync(new float[4]));
        assertFaults(stream.whenDone());
        assertRefused(DriverException.class, stream::synchronize, "ILLEGAL_ADDRESS");
      }
    }

    private static void assertFaults(CompletableFuture<Void> future) {
      Throwable cause = assertThrows(CompletionException.class, future::join).getCause();
      assertEquals(700, assertInstanceOf(DriverException.class, cause).code());
    }
  }
}
