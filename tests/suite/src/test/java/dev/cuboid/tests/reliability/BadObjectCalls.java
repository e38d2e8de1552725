package dev.cuboid.tests.reliability;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.GpuStream;
import dev.cuboid.HostVolume;
import dev.cuboid.Kernel;
import dev.cuboid.LaunchConfig;
import dev.cuboid.Sampling;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;

/** Calls of the object API that are wrong by construction, each with the exception it must get. */
@SuppressWarnings({"FutureReturnValueIgnored", "CheckReturnValue"}) // No call here returns.
final class BadObjectCalls extends Mistakes {
  private static final Extent SIZE = new Extent(7, 5, 3);
  private static final int LENGTH = 7 * 5 * 3;

  private final Device gpu = Device.open();
  private final Kernel add = gpu.compile(Fixtures.SOURCE).kernel("add");
  private final List<Volume3D> volumes = new ArrayList<>();
  private final Volume3D linear = Volume3D.builder(gpu, SIZE).build();

  public static void main(String[] arguments) {
    new BadObjectCalls().run(Integer.parseInt(arguments[0]));
  }

  private void run(int calls) {
    linear.upload(Fixtures.ramp(SIZE, 0));
    for (Storage storage : Storage.values()) {
      volumes.add(linear.copy(storage));
    }
    badSizes();
    badPlaces();
    badHostData();
    badLaunches();
    nulls();
    closedObjects();
    if (Device.count() > 1) {
      objectsOfAnotherDevice();
    }
    List<String> open = gpu.openObjects();
    assertRefusals(calls);
    assertEquals(open, gpu.openObjects());
    volumes.forEach(volume -> Job.assertHolds(Fixtures.ramp(SIZE, 0), volume));
    Job.assertHolds(Fixtures.ramp(SIZE, 0), linear);
  }

  private void badSizes() {
    expect(
        IllegalArgumentException.class,
        () -> Array2D.zeros(gpu, notPositive(), 3),
        () -> Volume3D.zeros(gpu, 3, notPositive(), huge()),
        () -> Volume3D.builder(gpu, huge(), huge(), huge()).withStorage(storage()).build(),
        () -> Array2D.builder(gpu, huge(), huge()).withStorage(storage()).build(),
        () -> Array2D.builder(gpu, huge(), 1).withStorage(Storage.CUDA_ARRAY).build(),
        () -> DeviceBuffer.zeros(gpu, notPositive()),
        () -> Volume3D.of(gpu, new float[0], 1 << 16, 1 << 16, 1 + random.nextInt(9)),
        () -> Volume3D.of(gpu, new float[other(LENGTH)], 7, 5, 3),
        () -> Volume3D.builder(gpu, SIZE).withChannels(5 + random.nextInt(99)),
        () -> Volume3D.builder(gpu, SIZE).wrap(linear.address(), notPositive()),
        () -> Volume3D.builder(gpu, SIZE).wrap(linear.address(), 4L * huge()),
        () -> volume().region(0, 0, 0, notPositive(), 1, 1),
        () -> volume().copyTo(linear.region(0, 0, 0, 1 + random.nextInt(6), 5, 3)),
        () -> volume().fill(new double[2 + random.nextInt(9)]),
        () -> linear.texture(Sampling.linear()),
        () -> Device.open(outside(Device.count())));
  }

  private void badPlaces() {
    expect(
        IndexOutOfBoundsException.class,
        () -> volume().get(outside(7), 0, 0),
        () -> volume().getChannel(0, 0, 0, outside(1)),
        () -> volume().set(0, outside(5), 0, 1),
        () -> volume().slice(outside(3)),
        () -> volume().region(outside(7), 0, 0, 1, 1, 1),
        () -> volume().region(1, 1, 1, 2, huge(), 1),
        () -> volume().region(0, 0, huge(), 1, 1, huge()),
        () -> volume().slice(1).region(0, outside(5), 1, 1),
        () -> volume().upload(new float[LENGTH + 9], outside(10)),
        () -> volume().download(new float[LENGTH + 9], outside(10)),
        () -> HostVolume.of(new float[LENGTH], 7, 5, 3).region(0, outside(5), 0, 1, 1, 1));
  }

  private void badHostData() {
    expect(
        IllegalArgumentException.class,
        () -> volume().upload(new float[other(LENGTH)]),
        () -> volume().download(new float[other(LENGTH)]),
        () -> volume().uploadAsync(new float[other(LENGTH)]),
        () -> volume().upload(new short[LENGTH]),
        () -> volume().download(new double[LENGTH]),
        () -> volume().toIntArray(),
        () -> volume().upload(new float[][] {new float[35], new float[other(35)], new float[35]}),
        () -> volume().upload(new float[][] {new float[35], null, new float[35]}),
        () -> volume().download(new float[3][other(5)][7]),
        () -> volume().upload(ByteBuffer.allocate(other(4 * LENGTH))),
        () -> volume().download(FloatBuffer.allocate(LENGTH).asReadOnlyBuffer()),
        () -> volume().downloadAsync(FloatBuffer.allocate(LENGTH).asReadOnlyBuffer()),
        () -> volume().upload(HostVolume.of(new float[LENGTH], 5, 7, 3)));
  }

  private void badLaunches() {
    Volume3D integers = Volume3D.builder(gpu, SIZE).withElementType(ElementType.INT32).build();
    Volume3D array = linear.copy(Storage.CUDA_ARRAY);
    Extent one = new Extent(1, 1);
    Object[] right = {linear, linear, 1f};
    expect(
        IllegalArgumentException.class,
        () -> add.launch(SIZE, linear, linear),
        () -> add.launch(SIZE, linear, linear, 1f, 1f),
        () -> add.launch(SIZE, linear, linear, 1.0),
        () -> add.launch(SIZE, linear, "text", 1f),
        () -> add.launch(SIZE, linear, null, 1f),
        () -> add.launch(SIZE, integers, linear, 1f),
        () -> add.launch(SIZE, array, linear, 1f),
        () -> add.launch(LaunchConfig.of(one, new Extent(1025 + random.nextInt(99), 1)), right),
        () -> add.launch(LaunchConfig.of(one, new Extent(huge(), 4)), right),
        () -> add.launch(LaunchConfig.of(one, one).withSharedBytes(huge()), right),
        () ->
            add.launch(LaunchConfig.of(one, one).withSharedBytes(notPositive() | 1 << 31), right));
  }

  private void nulls() {
    expect(
        NullPointerException.class,
        () -> Array2D.zeros(null, 3, 2),
        () -> Array2D.of(gpu, (float[]) null, 3, 2),
        () -> Volume3D.builder(gpu, SIZE).withStorage(null).build(),
        () -> Volume3D.builder(gpu, SIZE).withElementType(null).build(),
        () -> volume().upload((float[]) null),
        () -> volume().download((FloatBuffer) null),
        () -> volume().copyTo(null),
        () -> volume().on(null),
        () -> add.launch((Extent) null, linear, linear, 1f),
        () -> gpu.compile((String) null));
  }

  private void closedObjects() {
    Device closedGpu = Device.open();
    Kernel closedKernel = closedGpu.load(Fixtures.ptx()).kernel("add");
    GpuStream closedStream = gpu.newStream();
    Volume3D closed = Volume3D.like(linear);
    Volume3D view = closed.region(1, 1, 1, 2, 2, 2);
    closedGpu.close();
    closedStream.close();
    closed.close();
    expect(
        IllegalStateException.class,
        () -> Array2D.zeros(closedGpu, 3, 2),
        closedGpu::synchronize,
        closed::toFloatArray,
        closed::address,
        () -> closed.copy(storage()),
        () -> closed.uploadAsync(new float[LENGTH]),
        () -> closed.copyTo(volume()),
        () -> volume().copyTo(closed),
        () -> view.fill(1),
        () -> volume().on(closedStream).fill(1),
        () -> add.launch(SIZE, closed, linear, 1f),
        () -> add.on(closedStream).launch(SIZE, linear, linear, 1f),
        () -> closedKernel.launch(SIZE, linear, linear, 1f));
  }

  private void objectsOfAnotherDevice() {
    Device second = Device.open(1);
    GpuStream stream = second.newStream();
    Volume3D foreign = Volume3D.builder(second, SIZE).build();
    expect(
        IllegalArgumentException.class,
        () -> add.launch(SIZE, foreign, linear, 1f),
        () -> add.on(stream),
        () -> volume().on(stream));
  }

  private Volume3D volume() {
    return volumes.get(random.nextInt(volumes.size()));
  }

  private Storage storage() {
    return volume().storage();
  }
}
