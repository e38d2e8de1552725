package dev.cuboid.tests.queue;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cuboid.Device;
import dev.cuboid.DriverException;
import dev.cuboid.ElementType;
import dev.cuboid.GpuEvent;
import dev.cuboid.GpuGraph;
import dev.cuboid.GpuStream;
import dev.cuboid.Scope;
import dev.cuboid.Volume3D;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.ops.Ops;
import dev.cuboid.tests.support.BrokenData;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.Gate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who is told of a failure behind an asynchronous call, and when it is forgotten. */
@CuboidTest
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailureOwnersTest {
  private static final int[] VALUES = {1, 2, 3, 4, 5, 6};

  private Device gpu;
  private GpuStream stream;
  private Volume3D volume;
  private Volume3D other;

  @BeforeEach
  void open(Device device) {
    gpu = device;
    stream = gpu.newStream();
    volume = Volume3D.zeros(gpu, 3, 1, 2, ElementType.INT32);
    other = Volume3D.of(gpu, VALUES, 3, 1, 2, ElementType.INT32);
  }

  @AfterEach
  void nothingIsLeftToTell() {
    try (GpuStream closed = stream;
        Volume3D first = volume;
        Volume3D second = other) {
      gpu.synchronize();
    }
  }

  private CompletableFuture<Void> failOn(GpuStream on) {
    return volume.on(on).uploadAsync(BrokenData.ints(3, 2));
  }

  private static void onAnotherThread(Runnable work) {
    CompletableFuture.runAsync(work, task -> new Thread(task).start()).join();
  }

  private static void assertTold(Runnable wait) {
    assertThrows(NullPointerException.class, wait::run);
  }

  @Test
  void anotherThreadsWorkNeitherSeesAFailureNorEndsIt() {
    for (GpuStream on : List.of(stream, gpu.defaultStream())) {
      var unused = failOn(on);
      onAnotherThread(
          () -> {
            assertEquals(1, other.get(0, 0, 0));
            other.uploadAsync(VALUES).join();
          });
      assertTold(on::synchronize);
      on.synchronize();
    }
  }

  @Test
  void whoeverIsHandedAStreamOwnsItsFailures() {
    var unused = failOn(stream);
    onAnotherThread(() -> assertTold(stream::synchronize));
    stream.synchronize();
  }

  @Test
  void theAuthorIsToldOnTheDefaultStreamToo() {
    var unused = failOn(stream);
    assertTold(other::toIntArray);
    stream.synchronize();
  }

  @Test
  void anotherThreadThatReadsWhatTheFailureSpoiledIsToldOnce() {
    var unused = failOn(stream);
    volume.on(stream).copyTo(other);
    onAnotherThread(
        () -> {
          assertTold(other::toIntArray);
          assertArrayEquals(new int[6], other.toIntArray());
        });
    assertTold(stream::synchronize);
  }

  @Test
  void anotherThreadThatSynchronizesTheDeviceIsToldOnceAndTheOwnerStillIs() {
    var unused = failOn(stream);
    onAnotherThread(
        () -> {
          assertTold(gpu::synchronize);
          gpu.synchronize();
        });
    assertTold(stream::synchronize);
  }

  @Test
  void oneWaitForTheDeviceThrowsTheFailuresOfAllStreams() {
    try (GpuStream second = gpu.newStream()) {
      List<Throwable> causes =
          Stream.of(failOn(stream), failOn(second))
              .map(future -> assertThrows(CompletionException.class, future::join).getCause())
              .toList();
      Throwable thrown = assertThrows(NullPointerException.class, gpu::synchronize);
      // Once the JIT has compiled the copy, both may throw one shared instance.
      Set<Throwable> told = new HashSet<>(List.of(thrown.getSuppressed()));
      told.add(thrown);
      assertEquals(Set.copyOf(causes), told);
      second.synchronize();
    }
  }

  @Test
  void aFailureThatItsFutureHasShownEndsWithItsStream() {
    assertThrows(CompletionException.class, failOn(stream)::join);
    stream.close();
    try (GpuStream next = gpu.newStream()) {
      volume.uploadAsync(VALUES).join();
      volume.on(next).uploadAsync(VALUES).join();
    }
    assertArrayEquals(VALUES, volume.toIntArray());
  }

  @Test
  void aFailureThatNobodyHasSeenOutlivesItsStream() {
    var unused = failOn(stream);
    stream.close();
    assertTold(volume::toIntArray);
  }

  @Test
  void aStageThatOnlyPassesAFailureOnHasNotShownIt() {
    CompletableFuture<Void> stage = failOn(stream).thenRun(() -> {});
    // Unlike join, this looks at the stage from the outside.
    CompletableFuture.allOf(stage).exceptionally(failure -> null).join();
    stream.close();
    assertTold(volume::toIntArray);
  }

  @Test
  void aHandlerDownTheChainHasShownIt() {
    assertEquals(-1, failOn(stream).thenApply(done -> 1).exceptionally(failure -> -1).join());
    stream.close();
    volume.uploadAsync(VALUES).join();
    assertArrayEquals(VALUES, volume.toIntArray());
  }

  @Test
  void everyThreadIsToldOfWhatIsMadeFromASpoiledGrid() {
    var unused = failOn(stream);
    onAnotherThread(() -> assertTold(volume::toIntArray));
    onAnotherThread(() -> assertTold(() -> Ops.max(volume)));
    onAnotherThread(() -> volume.copyTo(other));
    onAnotherThread(() -> assertTold(other::toIntArray));
    assertTold(stream::synchronize);
  }

  @Test
  void aGraphBehindAFailureSpoilsItsGrids() {
    try (GpuGraph graph = gpu.capture(on -> other.on(on).fill(3))) {
      var unused = failOn(stream);
      graph.on(stream).launch();
      onAnotherThread(() -> assertTold(other::toIntArray));
      assertTold(stream::synchronize);
    }
  }

  @Test
  void theNextBorrowerOfABlockInheritsNoFailure() {
    CountDownLatch isLentAgain = new CountDownLatch(1);
    CompletableFuture<Void> reader;
    try (Scope scope = gpu.newScope()) {
      scope.like(volume);
    }
    try (Gate gate = Gate.on(gpu, gpu.defaultStream())) {
      try (Scope scope = gpu.newScope()) {
        var unused = scope.like(volume).uploadAsync(BrokenData.ints(3, 2));
      }
      Runnable borrow =
          () -> {
            try (Scope scope = gpu.newScope()) {
              Volume3D own = scope.like(volume);
              isLentAgain.countDown();
              assertArrayEquals(new int[6], own.toIntArray());
            }
          };
      reader = CompletableFuture.runAsync(borrow, task -> new Thread(task).start());
      assertDoesNotThrow(() -> isLentAgain.await());
    }
    reader.join();
    assertTold(gpu::synchronize);
  }

  @Test
  void aStreamThatWaitsForFailedWorkHasTheFailureToo() {
    var unused = failOn(stream);
    try (GpuStream follower = gpu.newStream();
        GpuEvent uploaded = stream.record()) {
      follower.waitFor(uploaded);
      assertTold(follower::synchronize);
      assertTold(stream::synchronize);
    }
  }

  @Test
  void aFuturesFailureIsWrappedAsThatOfAnyStage() {
    Throwable seen = failOn(stream).handle((done, failure) -> failure).join();
    assertInstanceOf(NullPointerException.class, seen.getCause());
    assertInstanceOf(CompletionException.class, seen);
    assertTold(stream::synchronize);
  }

  /** cuda.h says of each that the process must be restarted. */
  @ParameterizedTest
  @ValueSource(ints = {226, 721, 810, 911})
  @EmulatorOnly
  void theRarerFatalCodesAreKnownAsSuch(int code) {
    Emulator.failCall(1, code);
    assertRefused(DriverException.class, gpu::synchronize, "(" + code + ")", "Restart the process");
  }
}
