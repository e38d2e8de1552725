package dev.cuboid.tests.reliability;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.RawFile;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.BrickException;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import dev.cuboid.ops.Affine;
import dev.cuboid.ops.Axis;
import dev.cuboid.ops.Images;
import dev.cuboid.ops.Interpolation;
import dev.cuboid.ops.Ops;
import dev.cuboid.ops.Projection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Mistakes with the built-in operations, raw files and bricks. None may change a grid or a file.
 */
@SuppressWarnings("CheckReturnValue") // No call here returns.
final class BadProcessingCalls extends Mistakes {
  private static final Extent SIZE = new Extent(7, 5, 3);
  private static final int LENGTH = 7 * 5 * 3;
  private static final Boundary WRAP = Boundary.WRAP;
  private static final double[] UNCHANGED = {1};

  private final Device gpu = Device.open();
  private final Volume3D in = Volume3D.builder(gpu, SIZE).build();
  private final Volume3D out = Volume3D.builder(gpu, SIZE).withStorage(Storage.DENSE).build();
  private final Volume3D integers =
      Volume3D.builder(gpu, SIZE).withElementType(ElementType.INT16).build();
  private final Volume3D pairs = Volume3D.builder(gpu, SIZE).withChannels(2).build();
  private final Volume3D closed = Volume3D.like(in);
  private final float[] onHost = Fixtures.ramp(SIZE, 0);
  private final Path folder;
  private final RawFile file;

  private BadProcessingCalls(Path folder) {
    this.folder = folder;
    this.file = fileOf("old.raw", SIZE);
  }

  /** Takes the number of calls, and an empty folder. */
  public static void main(String[] arguments) throws IOException {
    new BadProcessingCalls(Path.of(arguments[1])).run(Integer.parseInt(arguments[0]));
  }

  private void run(int calls) throws IOException {
    closed.close();
    out.upload(onHost);
    file.write(out);
    byte[] written = Files.readAllBytes(file.path());
    // The device keeps the room that its first statistic needs.
    assertEquals(0, Ops.sum(in));
    badOperations();
    badFiles();
    badBricks();
    List<String> open = gpu.openObjects();

    assertRefusals(calls);

    assertEquals(open, gpu.openObjects());
    Job.assertHolds(Fixtures.ramp(SIZE, 0), out);
    assertArrayEquals(Fixtures.ramp(SIZE, 0), onHost);
    assertArrayEquals(written, Files.readAllBytes(file.path()));
    try (Stream<Path> files = Files.list(folder)) {
      assertEquals(List.of(file.path()), files.toList());
    }
  }

  private void badOperations() {
    expect(
        IllegalArgumentException.class,
        () -> Ops.convert(narrower(in), out),
        () -> Ops.convert(pairs, out),
        () -> Ops.evaluate(in, out, "a + b"),
        () -> Ops.evaluate(in, out, "a " + "(".repeat(1 + random.nextInt(2000))),
        () -> Ops.evaluate(List.of(in, narrower(in)), out, "a + b"),
        () -> Ops.gaussian(in, out, -1.0 - random.nextInt(9), WRAP),
        () -> Ops.gaussian(in, out, 1, huge(), 1, WRAP),
        () -> Ops.gaussian(in, out, notFinite(), WRAP),
        () -> Ops.gaussian(in, narrower(out), 1, WRAP),
        () -> Ops.convolve(in, out, new double[2 * random.nextInt(9)], UNCHANGED, WRAP),
        () ->
            Ops.resample(
                in, out, Affine.translation(0, 4.0 * huge(), 0), Interpolation.LINEAR, WRAP),
        () -> Ops.resample(pairs, out, Affine.IDENTITY, Interpolation.NEAREST, WRAP),
        () -> Affine.ofOutputToInput(new double[13 + random.nextInt(9)]),
        () -> Affine.rotation(Axis.X, notFinite(), SIZE),
        () -> Ops.project(in, out, Axis.Z, Projection.MAX),
        () -> Ops.permute(in, out, Axis.Z, Axis.Y, Axis.X),
        () -> Ops.permute(in, out, Axis.X, Axis.X),
        () -> Ops.permute(integers, out, Axis.X, Axis.Y),
        () -> Images.toImage(pairs.slice(0)),
        () -> Images.toImage(in.slice(0), 0, notFinite()));
    expect(
        NullPointerException.class,
        () -> Ops.convert(null, out),
        () -> Ops.evaluate(in, out, null),
        () -> Ops.gaussian(in, out, 1, null),
        () -> Ops.resample(in, out, Affine.IDENTITY, null, WRAP),
        () -> Ops.project(in, out.slice(0), null, Projection.MAX),
        () -> Ops.project(in, out.slice(0), Axis.Z, null),
        () -> Images.toImage((Array2D) null));
    expect(
        IllegalStateException.class,
        () -> Ops.convert(closed, out),
        () -> Ops.gaussian(in, closed, 1, WRAP),
        () -> Ops.max(closed));
  }

  private void badFiles() {
    Volume3D corner = out.region(0, 0, 0, 2, 2, 2);
    expect(
        IllegalArgumentException.class,
        () -> file.withHeaderBytes(notPositive() - 1L),
        () -> file.withChannels(5 + random.nextInt(99)),
        () -> file.readInto(narrower(out)),
        () -> file.readInto(integers),
        () -> file.write(pairs),
        () -> file.write(in, new byte[1 + random.nextInt(9)]),
        () -> file.writeInPlace(integers, 0, 0, 0));
    expect(
        IndexOutOfBoundsException.class,
        () -> file.readInto(corner, outside(6), 0, 0),
        () -> file.writeInPlace(corner, 0, 0, outside(2)));
    expect(
        IOException.class,
        () -> file.withHeaderBytes(huge()).read(gpu),
        () -> file.withChannels(2).readInto(pairs),
        () -> fileOf("old.raw", new Extent(1 + other(6), 5, 3)).read(gpu),
        () -> RawFile.of(folder, SIZE, ElementType.FLOAT32).read(gpu),
        () -> RawFile.of(folder, SIZE, ElementType.FLOAT32).write(in));
    expect(
        NoSuchFileException.class,
        () -> fileOf("absent.raw", SIZE).readInto(out),
        () -> fileOf("absent/new.raw", SIZE).write(in));
    expect(IllegalStateException.class, () -> file.write(closed), () -> file.readInto(closed));
  }

  private void badBricks() {
    BrickStore array = BrickStore.of(onHost, 7, 5, 3);
    Bricks<Volume3D> toArray = Bricks.in3D().withInput(BrickStore.of(in)).withOutput(array);
    Bricks<Volume3D> toFile = toArray.withOutput(BrickStore.of(file));
    expect(
        IllegalArgumentException.class,
        () -> BrickStore.of(new float[other(LENGTH)], 7, 5, 3),
        () -> BrickStore.of(new float[other(3)][35], 7, 5, 3),
        () -> BrickStore.of(onHost, 7, notPositive(), 3),
        () -> BrickStore.ofArray(new short[LENGTH], SIZE, ElementType.FLOAT32, 1),
        () -> BrickStore.ofArray("text", SIZE, ElementType.FLOAT32, 1),
        () -> new Halo(0, outside((1 << 28) + 1), 0),
        () -> toArray.withWorkersPerDevice(outside(65)),
        () -> toArray.withDeviceBudget(notPositive()),
        () -> toArray.withBrickRange(0, notPositive()),
        () -> copy(toArray.withDeviceBudget(1 + random.nextInt(3))),
        () -> copy(toFile.withInput(array, Halo.of(1 << random.nextInt(20, 29)), WRAP)),
        () -> copy(toFile.withInput(BrickStore.of(narrower(in)))),
        () -> copy(toFile.withWorkerBytes(extent -> -1 - random.nextInt(9))),
        () -> toFile.map(List.of(), worker -> brick -> {}),
        () -> toFile.map(List.of(gpu, gpu), worker -> brick -> {}));
    expect(IndexOutOfBoundsException.class, () -> copy(toArray.withBrickRange(0, huge())));
    expect(
        NullPointerException.class,
        () -> toArray.withInput(array, null, WRAP),
        () -> toArray.withOutput(array, Halo.NONE, null),
        () -> toArray.withScratch(null, Halo.NONE),
        () -> toFile.map(null, brick -> {}));
    expect(IllegalStateException.class, () -> copy(Bricks.in3D()));
    expect(
        UncheckedIOException.class,
        () -> copy(toArray.withOutput(BrickStore.of(fileOf("absent/new.raw", SIZE)))));
    expect(
        BrickException.class,
        () -> copy(toFile.withInput(BrickStore.of(fileOf("absent.raw", SIZE)))),
        () -> toFile.map(gpu, brick -> brick.input(outside(1))));
  }

  private void copy(Bricks<Volume3D> bricks) {
    bricks.map(gpu, brick -> brick.input().copyTo(brick.output()));
  }

  private RawFile fileOf(String name, Extent extent) {
    return RawFile.of(folder.resolve(name), extent, ElementType.FLOAT32);
  }

  private Volume3D narrower(Volume3D volume) {
    return volume.region(0, 0, 0, 1 + random.nextInt(6), 5, 3);
  }

  private double notFinite() {
    return random.nextBoolean() ? Double.NaN : Double.POSITIVE_INFINITY;
  }
}
