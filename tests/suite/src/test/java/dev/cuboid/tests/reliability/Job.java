package dev.cuboid.tests.reliability;

import static dev.cuboid.tests.reliability.Fixtures.poison;
import static dev.cuboid.tests.reliability.Fixtures.ramp;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.GpuEvent;
import dev.cuboid.GpuGraph;
import dev.cuboid.GpuStream;
import dev.cuboid.GridBuilder;
import dev.cuboid.Kernel;
import dev.cuboid.Program;
import dev.cuboid.Sampling;
import dev.cuboid.Storage;
import dev.cuboid.Texture;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Small pieces of work that check their own results, and close all that they open. */
enum Job {
  CREATE(Job::create),
  COPY(Job::copy),
  COPY_ASYNC(Job::copyAsync),
  COMPILE(Job::compile),
  LAUNCH(Job::launch),
  TEXTURE(Job::texture),
  GRAPH(Job::graph),
  BRICKS(Job::bricks);

  /**
   * What a job works with.
   *
   * @param program of {@link Fixtures#SOURCE}
   * @param first the value of the first element of the data
   */
  record Input(Device gpu, Program program, Extent extent, Storage storage, int first) {
    GridBuilder<Volume3D> builder() {
      return Volume3D.builder(gpu, extent);
    }

    float[] data(int added) {
      return ramp(extent, first + added);
    }

    Kernel add() {
      return program.kernel("add");
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // They are static methods.
  private final Consumer<Input> work;

  Job(Consumer<Input> work) {
    this.work = work;
  }

  void run(Input input) {
    work.accept(input);
  }

  /** Whether it is cheap enough on the emulator to be given a volume of several megabytes. */
  boolean onlyCopies() {
    return this == CREATE || this == COPY || this == COPY_ASYNC;
  }

  private static void create(Input in) {
    try (Volume3D volume = in.builder().withStorage(in.storage).build()) {
      float[] expected = new float[(int) in.extent.elements()];
      assertHolds(expected, volume);
      volume.fill(in.first);
      Arrays.fill(expected, (float) in.first);
      assertHolds(expected, volume);
    }
  }

  private static void copy(Input in) {
    try (Volume3D source = in.builder().uninitialized().build()) {
      source.upload(in.data(0));
      source.copyTo(source);
      try (Volume3D copy = source.copy(in.storage)) {
        assertHolds(in.data(0), copy);
      }
    }
  }

  private static void copyAsync(Input in) {
    float[] result = poison(in.extent);
    try (GpuStream stream = in.gpu.newStream();
        Volume3D volume = in.builder().withStorage(in.storage).build()) {
      var upload = volume.on(stream).uploadAsync(in.data(0));
      var download = volume.on(stream).downloadAsync(result);
      volume.close();
      stream.close();
      CompletableFuture.allOf(upload, download).join();
    }
    assertArrayEquals(in.data(0), result);
  }

  private static void compile(Input in) {
    try (Program program = in.gpu.compile(Fixtures.SOURCE)) {
      launch(new Input(in.gpu, program, in.extent, in.storage, in.first));
    }
  }

  private static void launch(Input in) {
    try (GpuStream stream = in.gpu.newStream();
        Volume3D source = in.builder().build();
        Volume3D target = in.builder().build()) {
      source.upload(in.data(0));
      in.add().on(stream).launch(in.extent, source, target, 2f);
      source.close();
      try (GpuEvent done = stream.record()) {
        done.synchronize();
      }
      assertHolds(in.data(2), target);
    }
  }

  private static void texture(Input in) {
    try (Volume3D source = in.builder().withStorage(Storage.CUDA_ARRAY).build();
        Texture texture = source.texture(Sampling.nearest());
        Volume3D target = in.builder().build()) {
      source.upload(in.data(0));
      in.program.kernel("fetch").launch(in.extent, texture, target);
      texture.close();
      source.close();
      assertHolds(in.data(0), target);
    }
  }

  private static void graph(Input in) {
    Kernel add = in.add();
    try (Volume3D volume = in.builder().build();
        GpuGraph step = in.gpu.capture(on -> add.on(on).launch(in.extent, volume, volume, 1f))) {
      volume.upload(in.data(0));
      step.launch();
      step.launch();
      step.close();
      assertHolds(in.data(2), volume);
    }
  }

  private static void bricks(Input in) {
    Extent size = in.extent;
    Kernel add = in.add();
    float[] result = poison(size);
    Bricks.in3D()
        .withInput(BrickStore.of(in.data(0), size.width(), size.height(), size.depth()))
        .withOutput(BrickStore.of(result, size.width(), size.height(), size.depth()))
        .withBrickExtent(new Extent(size.width(), size.height(), (size.depth() + 2) / 3))
        .withWorkersPerDevice(2)
        .map(
            in.gpu,
            brick ->
                add.on(brick.stream()).launch(brick.extent(), brick.input(), brick.output(), 3f));
    assertArrayEquals(in.data(3), result);
  }

  static void assertHolds(float[] expected, Volume3D volume) {
    float[] actual = poison(volume.extent());
    volume.download(actual);
    assertArrayEquals(expected, actual);
  }
}
