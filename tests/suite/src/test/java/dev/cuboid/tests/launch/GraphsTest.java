package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static dev.cuboid.tests.launch.Fixtures.SCALE;
import static dev.cuboid.tests.support.Floats.filled;
import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Device;
import dev.cuboid.GpuEvent;
import dev.cuboid.GpuGraph;
import dev.cuboid.GpuStream;
import dev.cuboid.Kernel;
import dev.cuboid.Program;
import dev.cuboid.Sampling;
import dev.cuboid.Storage;
import dev.cuboid.Texture;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@CuboidTest
class GraphsTest {
  private Device gpu;
  private Kernel scale;
  private Volume3D volume;

  @BeforeEach
  void open(Device device) {
    gpu = device;
    scale = gpu.compile(SCALE).kernel("scale");
    volume = Volume3D.of(gpu, ramp(60), 5, 4, 3);
  }

  @AfterEach
  void close() {
    volume.close();
  }

  private void twice(GpuStream stream) {
    scale.on(stream).launch(volume.extent(), volume, volume, 2f);
  }

  @Test
  void aGraphRunsOnlyWhenLaunchedAndEachTime() {
    try (GpuGraph graph = gpu.capture(this::twice);
        GpuStream stream = gpu.newStream()) {
      assertArrayEquals(ramp(60), volume.toFloatArray());
      graph.launch();
      graph.on(stream).launch();
      assertArrayEquals(ramp(60, 4), volume.toFloatArray());
      var unused = volume.on(stream).uploadAsync(ramp(60));
      graph.on(stream).launch();
    }
    assertArrayEquals(ramp(60, 2), volume.toFloatArray());
  }

  @Test
  void aGraphKeepsItsObjectsUntilItIsClosed() {
    long before = gpu.allocatedMemory();
    Consumer<GpuStream> work =
        stream -> {
          try (Program program = gpu.compile(SCALE);
              Volume3D temporary = Volume3D.like(volume)) {
            program.kernel("scale").on(stream).launch(volume.extent(), volume, temporary, 3f);
            temporary.on(stream).copyTo(volume);
          }
        };
    try (GpuGraph graph = gpu.capture(work)) {
      assertTrue(gpu.allocatedMemory() > before);
      graph.launch();
      graph.launch();
    }
    assertEquals(before, gpu.allocatedMemory());
    assertArrayEquals(ramp(60, 9), volume.toFloatArray());
  }

  @Test
  void fillsAndCopiesOfEveryStorageAreCaptured() {
    for (Storage storage : Storage.values()) {
      try (Volume3D other = volume.copy(storage);
          GpuGraph graph =
              gpu.capture(
                  stream -> {
                    Volume3D view = other.on(stream);
                    view.fill(7);
                    volume.region(0, 0, 0, 3, 1, 1).copyTo(view.region(0, 0, 0, 3, 1, 1));
                    view.region(0, 0, 0, 3, 1, 1).copyTo(other.region(1, 0, 0, 3, 1, 1));
                  })) {
        assertArrayEquals(ramp(60), other.toFloatArray(), storage.name());
        graph.launch();
        float[] expected = filled(60, 7);
        System.arraycopy(new float[] {0, 0, 1, 2}, 0, expected, 0, 4);
        assertArrayEquals(expected, other.toFloatArray(), storage.name());
      }
    }
  }

  @Test
  void whatCannotBeCapturedIsRefusedAndTheCaptureGoesOn() {
    Program program = gpu.compile("__constant__ int c;");
    try (GpuGraph inner = gpu.capture(this::twice);
        GpuEvent event = gpu.defaultStream().record()) {
      Consumer<GpuStream> work =
          stream -> {
            Volume3D view = volume.on(stream);
            for (Runnable illegal :
                List.<Runnable>of(
                    () -> view.upload(ramp(60)),
                    view::toFloatArray,
                    () -> view.uploadAsync(ramp(60)).join(),
                    () -> view.copyToAsync(volume).join(),
                    stream::synchronize,
                    () -> stream.whenDone().join(),
                    stream::record,
                    () -> stream.waitFor(event),
                    inner.on(stream)::launch,
                    gpu::synchronize,
                    () -> gpu.capture(this::twice),
                    () -> program.setConstant("c", 1),
                    () -> twice(gpu.defaultStream()),
                    () -> volume.fill(0))) {
              assertRefused(IllegalStateException.class, illegal::run, "captur");
            }
            twice(stream);
          };
      try (GpuGraph graph = gpu.capture(work)) {
        graph.launch();
      }
    }
    assertArrayEquals(ramp(60, 2), volume.toFloatArray());
  }

  @Test
  void aFailedCaptureLeavesNothing() {
    long before = gpu.allocatedMemory();
    List<GpuStream> escaped = new ArrayList<>();
    Consumer<GpuStream> work =
        stream -> {
          escaped.add(stream);
          try (Volume3D temporary = Volume3D.like(volume)) {
            temporary.on(stream).fill(1);
            scale.on(stream).launch(ONE);
          }
        };
    assertRefused(() -> gpu.capture(work), "missing");
    assertEquals(before, gpu.allocatedMemory());
    assertRefused(IllegalStateException.class, () -> twice(escaped.get(0)), "capture", "closed");
    gpu.synchronize();
  }

  @Test
  void otherThreadsCarryOnDuringACapture() {
    Runnable bystander =
        () -> {
          try (Volume3D own = Volume3D.of(gpu, ramp(8), 2, 2, 2);
              Texture texture = own.slice(0).texture(Sampling.nearest())) {
            scale.launch(own.extent(), own, own, 5f);
            gpu.synchronize();
            assertArrayEquals(ramp(8, 5), own.toFloatArray());
          }
        };
    try (GpuGraph graph =
        gpu.capture(
            stream -> {
              twice(stream);
              CompletableFuture.runAsync(bystander).join();
              twice(stream);
            })) {
      graph.launch();
    }
    assertArrayEquals(ramp(60, 4), volume.toFloatArray());
  }
}
