package dev.cuboid.tests.bricks;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.RawFile;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.BrickReader;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import dev.cuboid.junit.CuboidTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@CuboidTest
class BrickStoresTest {
  private static final Extent WHOLE = new Extent(11, 7, 9);
  private static final int SLICE = 11 * 7;
  private static final float[] RAMP = Shifts.ramp(WHOLE);
  private static final float[] SHIFTED = Shifts.box(RAMP, WHOLE, Boundary.WRAP, -1, -1, -1, WHOLE);

  @TempDir Path folder;

  @Test
  void slicesInPlace(Device gpu) {
    float[][] slices = slices(RAMP);
    shift(gpu, BrickStore.of(slices, 11, 7, 9), BrickStore.of(slices.clone(), 11, 7, 9));
    assertArrayEquals(slices(SHIFTED), slices);
  }

  @Test
  void pinnedAndDeviceVolumesApartAndInPlace(Device gpu) {
    for (Storage storage : List.of(Storage.PINNED_HOST, Storage.PITCHED)) {
      try (Volume3D volume = Volume3D.builder(gpu, WHOLE).withStorage(storage).build();
          Volume3D other = Volume3D.like(volume)) {
        volume.upload(RAMP);
        shift(gpu, BrickStore.of(volume), BrickStore.of(other));
        assertArrayEquals(SHIFTED, other.toFloatArray());
        shift(gpu, BrickStore.of(volume), BrickStore.of(volume.region(0, 0, 0, 11, 7, 9)));
        assertArrayEquals(SHIFTED, volume.toFloatArray());
      }
    }
  }

  @Test
  void aFileWithAHeaderReplacesItself(Device gpu) throws IOException {
    Path path = Files.write(folder.resolve("a volume.raw"), bigEndian(new byte[] {1, 2, 3}, RAMP));
    RawFile file =
        RawFile.of(path, WHOLE, ElementType.FLOAT32)
            .withByteOrder(ByteOrder.BIG_ENDIAN)
            .withHeaderBytes(3);
    byte[] header = {7, 8, 9};

    shift(gpu, BrickStore.of(file), BrickStore.of(file, header));

    assertArrayEquals(bigEndian(header, SHIFTED), Files.readAllBytes(path));
  }

  @Test
  void aFileAppearsOnlyWhenComplete(Device gpu) throws IOException {
    Path path = folder.resolve("out.raw");
    Bricks.in3D()
        .withOutput(BrickStore.of(RawFile.of(path, WHOLE, ElementType.UINT8)))
        .withBrickExtent(new Extent(11, 7, 1))
        .withProgress((done, all) -> assertFalse(Files.exists(path)))
        .map(gpu, brick -> brick.output().fill((double) brick.z()));

    byte[] written = Files.readAllBytes(path);
    assertEquals(WHOLE.elements(), written.length);
    for (int i = 0; i < written.length; i++) {
      assertEquals(i / SLICE, written[i]);
    }
  }

  @Test
  void shortsOfTwoChannels(Device gpu) {
    short[] input = new short[2 * RAMP.length];
    short[] expected = new short[input.length];
    for (int i = 0; i < input.length; i++) {
      input[i] = (short) (2 * RAMP[i / 2] + (float) (i % 2));
      expected[i] = (short) (2 * SHIFTED[i / 2] + (float) (i % 2));
    }
    BrickStore store = BrickStore.ofArray(input, WHOLE, ElementType.UINT16, 2);
    shift(gpu, store, store);
    assertArrayEquals(expected, input);
  }

  @Test
  void threeChannelsOfLongsInEveryStoreUnderEveryKindOfRule(Device gpu) throws IOException {
    long[] values = new Random(4).longs(3L * RAMP.length).toArray();
    for (ElementType type : List.of(ElementType.INT64, ElementType.UINT64)) {
      for (Boundary boundary : List.of(Boundary.MIRROR, Boundary.constant(0))) {
        // The ramp counts from 1, so it gives each element's source, and 0 for the constant.
        float[] sources = Shifts.box(RAMP, WHOLE, boundary, -1, -1, -1, WHOLE);
        long[] expected = new long[values.length];
        Arrays.setAll(
            expected,
            i -> sources[i / 3] == 0 ? 0 : values[3 * ((int) sources[i / 3] - 1) + i % 3]);
        long[] array = values.clone();
        RawFile file = RawFile.of(folder.resolve("longs.raw"), WHOLE, type).withChannels(3);
        try (Volume3D volume =
            Volume3D.builder(gpu, WHOLE).withElementType(type).withChannels(3).build()) {
          volume.upload(values);
          file.write(volume);
          BrickStore inHeap = BrickStore.ofArray(array, WHOLE, type, 3);
          for (BrickStore store : List.of(inHeap, BrickStore.of(volume), BrickStore.of(file))) {
            shift(gpu, store, store, boundary);
          }
          assertArrayEquals(expected, array);
          assertArrayEquals(expected, volume.toLongArray());
          volume.fill(1);
          file.readInto(volume);
          assertArrayEquals(expected, volume.toLongArray());
        }
      }
    }
  }

  @Test
  void whatACudaArrayCannotHoldIsRefusedInTheDescription() {
    Extent one = new Extent(1, 1);
    BrickStore colour = BrickStore.ofArray(new byte[3], one, ElementType.UINT8, 3);
    BrickStore longs = BrickStore.ofArray(new long[1], one, ElementType.UINT64, 1);
    for (Storage array : List.of(Storage.CUDA_ARRAY, Storage.LAYERED_CUDA_ARRAY)) {
      assertRefused(
          () -> Bricks.in3D().withInput(colour, Halo.NONE, Boundary.WRAP, array),
          "3-channel UINT8",
          "PITCHED");
      assertRefused(() -> Bricks.in3D().withOutput(longs, Halo.NONE, array), "UINT64");
    }
    BrickStore floats = Shifts.store(RAMP, WHOLE);
    assertRefused(
        () -> Bricks.in2D().withOutput(floats, Halo.NONE, Storage.LAYERED_CUDA_ARRAY), "no layers");
  }

  @Test
  void theLeftHalfOfAVolumeGoesIntoItsRightHalf(Device gpu) {
    for (Storage storage : List.of(Storage.PITCHED, Storage.DENSE, Storage.PINNED_HOST)) {
      try (Volume3D both = Volume3D.builder(gpu, 22, 7, 9).withStorage(storage).build()) {
        Volume3D left = both.region(0, 0, 0, WHOLE);
        Volume3D right = both.region(11, 0, 0, WHOLE);
        left.upload(RAMP);
        shift(gpu, BrickStore.of(left), BrickStore.of(right));
        assertArrayEquals(RAMP, left.toFloatArray());
        assertArrayEquals(SHIFTED, right.toFloatArray());
      }
    }
  }

  @Test
  void aRunReadsThroughOneReaderAndClosesItBeforeTheCommit(Device gpu) {
    List<String> steps = new ArrayList<>();
    float[] result = Shifts.poison(WHOLE);
    BrickStore input =
        new ForwardingStore(Shifts.store(Shifts.poison(WHOLE), WHOLE)) {
          @Override
          public BrickReader newReader() {
            steps.add("opened");
            return new BrickReader() {
              @Override
              public void read(Grid target, long x, long y, long z) throws IOException {
                Shifts.store(RAMP, WHOLE).read(target, x, y, z);
              }

              @Override
              public void close() throws IOException {
                steps.add("closed");
                throw new IOException("the checksum is wrong");
              }
            };
          }
        };
    Path path = folder.resolve("out.raw");
    BrickStore file = BrickStore.of(RawFile.of(path, WHOLE, ElementType.FLOAT32));

    for (BrickStore output : List.of(Shifts.store(result, WHOLE), file)) {
      assertRefused(UncheckedIOException.class, () -> shift(gpu, input, output), "checksum");
    }

    assertEquals(List.of("opened", "closed", "opened", "closed"), steps);
    assertArrayEquals(SHIFTED, result);
    assertFalse(Files.exists(path));
  }

  @Test
  void positionsPastTheLargestInt(Device gpu) {
    long length = (1L << 40) + 3;
    Bricks<Volume3D> bricks =
        Bricks.in3D()
            .withInput(new Positions(length), new Halo(2, 0), Boundary.WRAP)
            .withBrickExtent(new Extent(8, 1));

    double[] last =
        bricks
            .withBrickRange(bricks.plan().brickCount() - 1, bricks.plan().brickCount())
            .reduce(gpu, brick -> brick.inputWithHalo().toDoubleArray(), (a, b) -> a);

    double end = (double) length;
    assertArrayEquals(new double[] {end - 5, end - 4, end - 3, end - 2, end - 1, 0, 1}, last);
  }

  @Test
  void refusesStoresThatDoNotFit(Device gpu) {
    assertRefused(() -> BrickStore.of(new float[5], 3, 2, 1), "float[5]");
    assertRefused(() -> BrickStore.of(new float[12], 3, 2, 1), "12 float values");
    assertRefused(() -> BrickStore.ofArray(RAMP, WHOLE, ElementType.INT16, 1), "INT16");
    assertRefused(() -> BrickStore.ofArray(new char[1], WHOLE, ElementType.INT32, 1), "char[]");
    assertRefused(() -> BrickStore.of(slices(RAMP), 11, 7, 8), "9 slices");
    assertRefused(
        () -> shift(gpu, Shifts.store(RAMP, WHOLE), BrickStore.of(RAMP.clone(), 7, 11, 9)),
        "11 x 7 x 9 and 7 x 11 x 9");
    assertThrows(
        UnsupportedOperationException.class, () -> shift(gpu, new Positions(4), new Positions(4)));
  }

  @Test
  void refusesAnOutputThatOverlapsAnInputElsewhere(Device gpu) {
    float[][] slices = slices(RAMP);
    BrickStore front = BrickStore.of(Arrays.copyOfRange(slices, 0, 8), 11, 7, 8);
    BrickStore back = BrickStore.of(Arrays.copyOfRange(slices, 1, 9), 11, 7, 8);
    assertRefused(() -> shift(gpu, front, back), "shares memory");
    assertArrayEquals(slices(RAMP), slices);

    try (Volume3D volume = Volume3D.of(gpu, RAMP, 11, 7, 9)) {
      BrickStore left = BrickStore.of(volume.region(0, 0, 0, 10, 7, 9));
      BrickStore right = BrickStore.of(volume.region(1, 0, 0, 10, 7, 9));
      assertRefused(() -> shift(gpu, left, right), "shares memory");
    }
  }

  /** A line whose elements are their own positions. */
  private record Positions(long width) implements BrickStore {
    @Override
    public long height() {
      return 1;
    }

    @Override
    public long depth() {
      return 1;
    }

    @Override
    public ElementType elementType() {
      return ElementType.FLOAT64;
    }

    @Override
    public void read(Grid target, long x, long y, long z) {
      double[] values = new double[target.width()];
      Arrays.setAll(values, i -> (double) (x + i));
      target.upload(values);
    }
  }

  private static void shift(Device gpu, BrickStore input, BrickStore output) {
    shift(gpu, input, output, Boundary.WRAP);
  }

  private static void shift(Device gpu, BrickStore input, BrickStore output, Boundary boundary) {
    Bricks.in3D()
        .withInput(input, Halo.of(1), boundary)
        .withOutput(output)
        .withBrickExtent(new Extent(4, 3, 2))
        .map(gpu, brick -> Shifts.copyFrom(brick, 0, 0, 0));
  }

  private static float[][] slices(float[] flat) {
    float[][] slices = new float[WHOLE.depth()][];
    Arrays.setAll(slices, z -> Arrays.copyOfRange(flat, z * SLICE, (z + 1) * SLICE));
    return slices;
  }

  private static byte[] bigEndian(byte[] header, float[] values) {
    ByteBuffer bytes = ByteBuffer.allocate(header.length + Float.BYTES * values.length).put(header);
    bytes.asFloatBuffer().put(values);
    return bytes.array();
  }
}
