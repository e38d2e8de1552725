package dev.cuboid.imglib2;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import dev.cuboid.junit.CuboidTest;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import net.imglib2.Cursor;
import net.imglib2.RandomAccess;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.converter.Converters;
import net.imglib2.converter.readwrite.RealFloatSamplerConverter;
import net.imglib2.img.Img;
import net.imglib2.img.ImgFactory;
import net.imglib2.img.array.ArrayImgFactory;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.img.basictypeaccess.FloatAccess;
import net.imglib2.img.basictypeaccess.array.DirtyFloatArray;
import net.imglib2.img.basictypeaccess.array.FloatArray;
import net.imglib2.img.basictypeaccess.nio.FloatBufferAccess;
import net.imglib2.img.cell.Cell;
import net.imglib2.img.cell.CellGrid;
import net.imglib2.img.cell.CellImgFactory;
import net.imglib2.img.cell.LazyCellImg;
import net.imglib2.img.planar.PlanarImgFactory;
import net.imglib2.type.NativeType;
import net.imglib2.type.numeric.RealType;
import net.imglib2.type.numeric.integer.ByteType;
import net.imglib2.type.numeric.integer.IntType;
import net.imglib2.type.numeric.integer.LongType;
import net.imglib2.type.numeric.integer.ShortType;
import net.imglib2.type.numeric.integer.UnsignedByteType;
import net.imglib2.type.numeric.integer.UnsignedIntType;
import net.imglib2.type.numeric.integer.UnsignedLongType;
import net.imglib2.type.numeric.integer.UnsignedShortType;
import net.imglib2.type.numeric.real.DoubleType;
import net.imglib2.type.numeric.real.FloatType;
import net.imglib2.view.Views;
import org.junit.jupiter.api.Test;

/** Shifts images by one pixel along each axis, and compares with ImgLib2's own mirrored view. */
@CuboidTest
class ImageStoreTest {
  private static final Extent BRICK = new Extent(6, 4, 3);
  private static final CellGrid CELLS = new CellGrid(new long[] {13, 9, 7}, new int[] {5, 5, 5});

  @Test
  void everyTypeGoesBetweenEveryKindOfImage(Device gpu) {
    checkKinds(gpu, new UnsignedByteType());
    checkKinds(gpu, new ByteType());
    checkKinds(gpu, new UnsignedShortType());
    checkKinds(gpu, new ShortType());
    checkKinds(gpu, new UnsignedIntType());
    checkKinds(gpu, new IntType());
    checkKinds(gpu, new UnsignedLongType());
    checkKinds(gpu, new LongType());
    checkKinds(gpu, new FloatType());
    checkKinds(gpu, new DoubleType());
  }

  @Test
  void longsKeepEveryBitAndTheirSign(Device gpu) {
    long[] values = {Long.MIN_VALUE, -1, (1L << 53) + 1, Long.MAX_VALUE};
    long[] copy = new long[values.length];
    // Views, which go pixel by pixel.
    var signed = ImgLib2.store(Views.translate(ArrayImgs.longs(values, 2, 2), 1, 1));
    var unsigned = ImgLib2.store(Views.translate(ArrayImgs.unsignedLongs(copy, 2, 2), 1, 1));
    assertEquals(ElementType.INT64, signed.elementType());
    assertEquals(ElementType.UINT64, unsigned.elementType());

    Bricks.in2D()
        .withInput(signed)
        .withOutput(unsigned)
        .map(gpu, brick -> brick.output().upload(brick.input().toLongArray()));

    assertArrayEquals(values, copy);
  }

  @Test
  void anImageMayBeItsOwnOutput(Device gpu) {
    for (ImgFactory<FloatType> kind : kinds(new FloatType())) {
      Img<FloatType> image = random(kind.create(13, 9, 7));
      Img<FloatType> before = image.copy();
      shift(gpu, image, image, BRICK);
      assertShifted(before, image);
    }
  }

  @Test
  void aViewStartsAtItsMinimum(Device gpu) {
    Img<FloatType> whole = random(ArrayImgs.floats(20, 15, 9));
    var view = Views.interval(whole, new long[] {3, 2, 1}, new long[] {15, 10, 7});
    Img<FloatType> result = ArrayImgs.floats(13, 9, 7);
    shift(gpu, view, result, BRICK);
    assertShifted(Views.zeroMin(view), result);
  }

  @Test
  void aLargeBrickOfA2DImageMovesInBatches(Device gpu) {
    ImgFactory<DoubleType> cells = new CellImgFactory<>(new DoubleType(), 100);
    Img<DoubleType> image = random(cells.create(1900, 600));
    // One large cell, which goes in one copy.
    Img<DoubleType> result = new CellImgFactory<>(new DoubleType(), 2000).create(1900, 600);
    Bricks.in2D()
        .withInput(ImgLib2.store(image), Halo.of(1), Boundary.MIRROR)
        .withOutput(ImgLib2.store(result))
        .map(gpu, brick -> brick.inputWithHalo().region(0, 0, 1900, 600).copyTo(brick.output()));
    assertShifted(image, result);
  }

  @Test
  void cellsOfAnyShapeFitBricksOfAnyShape(Device gpu) {
    Random random = new Random(11);
    for (int round = 0; round < 15; round++) {
      long[] size = random.longs(3, 2, 14).toArray();
      Img<ShortType> image = random(randomCells(random).create(size));
      Img<ShortType> result = randomCells(random).create(size);
      int[] brick = random.ints(3, 3, 12).toArray();
      shift(gpu, image, result, new Extent(brick[0], brick[1], brick[2]));
      assertShifted(image, result);
    }
  }

  @Test
  void largeCellsOfEveryWidthOfElementFitBricksThatCutThem(Device gpu) {
    checkLargeCells(gpu, new UnsignedByteType());
    checkLargeCells(gpu, new ShortType());
    checkLargeCells(gpu, new IntType());
    checkLargeCells(gpu, new LongType());
    checkLargeCells(gpu, new FloatType());
  }

  /** A cell has 1 MiB, and the bricks' parts of the cells are still large on average. */
  private static <T extends NativeType<T> & RealType<T>> void checkLargeCells(Device gpu, T type) {
    int depth = 256 / type.getBitsPerPixel() * 8;
    Img<T> image = random(new CellImgFactory<>(type, 64, 64, depth).create(100, 64, depth + 9));
    Img<T> result = new CellImgFactory<>(type, 61, 64, depth).create(100, 64, depth + 9);
    shift(gpu, image, result, new Extent(100, 64, depth / 2 + 5));
    assertShifted(image, result);
  }

  @Test
  void aThinBoxOfACellThatIsLargerThanABatchIsCopied(Device gpu) throws IOException {
    Img<DoubleType> image =
        random(new CellImgFactory<>(new DoubleType(), 200).create(110, 100, 100));
    try (Volume3D plane = Volume3D.zeros(gpu, 1, 100, 100, ElementType.FLOAT64)) {
      ImgLib2.store(image).read(plane, 7, 0, 0);
      double[] expected = new double[100 * 100];
      Arrays.setAll(expected, i -> image.getAt(7, i % 100, i / 100).get());
      assertArrayEquals(expected, plane.toDoubleArray());
    }
  }

  @Test
  void imagesOverBuffersAreCopied(Device gpu) {
    FloatBuffer values = FloatBuffer.allocate(13 * 9 * 7);
    Img<FloatType> flat = random(ArrayImgs.floats(new FloatBufferAccess(values, true), 13, 9, 7));
    Img<FloatType> cells = cached(index -> newCell(index, FloatBufferAccess::new));
    shift(gpu, flat, cells, BRICK);
    assertShifted(flat, cells);
    shift(gpu, cells, flat, BRICK);
    assertShifted(cells, flat);
  }

  @Test
  void someCellsMayBeArraysAndOthersNot(Device gpu) {
    Img<FloatType> mixed =
        cached(index -> newCell(index, index % 2 == 0 ? FloatArray::new : FloatBufferAccess::new));
    Img<FloatType> flat = random(ArrayImgs.floats(13, 9, 7));
    shift(gpu, flat, mixed, BRICK);
    assertShifted(flat, mixed);
    shift(gpu, mixed, flat, BRICK);
    assertShifted(mixed, flat);
  }

  @Test
  void oneCellMayStandAtEveryPlace(Device gpu) {
    Cell<DirtyFloatArray> only = newCell(0);
    Img<FloatType> image = random(lazy(index -> only));
    Img<FloatType> result = ArrayImgs.floats(13, 9, 7);
    shift(gpu, image, result, BRICK);
    assertShifted(image, result);
  }

  @Test
  void largeCachedCellsMayHaveSpareRoomAndAreMarkedAsChanged(Device gpu) {
    CellGrid grid = new CellGrid(new long[] {100, 90, 40}, new int[] {64, 64, 40});
    LazyCellImg.Get<Cell<DirtyFloatArray>> fullSized =
        index -> newCell(grid, index, length -> new DirtyFloatArray(64 * 64 * 40));
    Map<Long, Cell<DirtyFloatArray>> cache = new ConcurrentHashMap<>();
    Img<FloatType> kept =
        new LazyCellImg<>(
            grid, new FloatType(), index -> cache.computeIfAbsent(index, fullSized::get));
    Img<FloatType> image = random(ArrayImgs.floats(100, 90, 40));
    Extent brick = new Extent(100, 90, 20);

    shift(gpu, image, kept, brick);

    assertShifted(image, kept);
    assertEquals(4, cache.values().stream().filter(cell -> cell.getData().isDirty()).count());
    Img<FloatType> forgetful = new LazyCellImg<>(grid, new FloatType(), fullSized);
    var failure = assertThrows(RuntimeException.class, () -> shift(gpu, image, forgetful, brick));
    assertTrue(failure.getMessage().contains("does not keep"), failure.getMessage());
  }

  private static ImgFactory<ShortType> randomCells(Random random) {
    return new CellImgFactory<>(new ShortType(), random.ints(3, 1, 16).toArray());
  }

  @Test
  void cachedCellsAreWrittenAndMarkedAsChanged(Device gpu) {
    Map<Long, Cell<DirtyFloatArray>> cache = new ConcurrentHashMap<>();
    Img<FloatType> result = lazy(index -> cache.computeIfAbsent(index, ImageStoreTest::newCell));
    Img<FloatType> image = random(ArrayImgs.floats(13, 9, 7));

    shift(gpu, image, result, BRICK);

    assertShifted(image, result);
    assertEquals(3 * 2 * 2, cache.values().stream().filter(c -> c.getData().isDirty()).count());
  }

  @Test
  void anOutputThatForgetsWritesIsRefused(Device gpu) {
    RandomAccessibleInterval<UnsignedByteType> bytes = ArrayImgs.unsignedBytes(13, 9, 7);
    RandomAccessibleInterval<FloatType> converted =
        Converters.convert(bytes, (in, out) -> out.set(in.get()), new FloatType());
    List<RandomAccessibleInterval<FloatType>> outputs =
        List.of(
            converted,
            Views.translate(converted, 1, 2, 3),
            Views.interval(Views.extendBorder(converted), converted),
            lazy(ImageStoreTest::newCell));

    for (RandomAccessibleInterval<FloatType> output : outputs) {
      Img<FloatType> image = random(ArrayImgs.floats(13, 9, 7));
      var failure = assertThrows(RuntimeException.class, () -> shift(gpu, image, output, BRICK));
      assertTrue(failure.getMessage().contains("does not keep"), failure.getMessage());
    }
  }

  @Test
  void aViewThatWritesThroughMayRoundAndCrop(Device gpu) {
    Img<UnsignedByteType> bytes = ArrayImgs.unsignedBytes(4, 3, 2);
    RandomAccessibleInterval<FloatType> rounding =
        Converters.convert(
            (RandomAccessibleInterval<UnsignedByteType>) bytes, new RealFloatSamplerConverter<>());
    fill(gpu, rounding, 0.25);
    bytes.forEach(pixel -> assertEquals(0, pixel.get()));
    fill(gpu, rounding, 6.75);
    bytes.forEach(pixel -> assertEquals(7, pixel.get()));

    fill(gpu, Views.expandZero(bytes, 2, 2, 2), 9);
    bytes.forEach(pixel -> assertEquals(9, pixel.get()));
  }

  @Test
  void anExtendedImageMayBeAnOutputUnderAnyViewAndAgain(Device gpu) {
    Img<FloatType> image = ArrayImgs.floats(4, 3);
    RandomAccessibleInterval<FloatType> stack = Views.stack(Views.expandZero(image, 2, 2));
    // The second run changes no pixel, so only its lost writes would show by themselves.
    for (int run = 0; run < 2; run++) {
      fill(gpu, stack, 9);
      image.forEach(pixel -> assertEquals(9, pixel.get()));
    }
  }

  @Test
  void oneWorkerLoadsOnlyTheCellsItNeedsOnItsOwnThread(Device gpu) {
    CellGrid grid = new CellGrid(new long[] {64, 64, 64}, new int[] {16, 16, 32});
    Set<Thread> loaders = ConcurrentHashMap.newKeySet();
    Img<FloatType> image =
        new LazyCellImg<>(
            grid,
            new FloatType(),
            index -> {
              assertTrue(index >= 16, "cell " + index + " is outside the range");
              loaders.add(Thread.currentThread());
              return newCell(grid, index, FloatArray::new);
            });

    Thread worker =
        Bricks.in3D()
            .withInput(ImgLib2.store(image))
            .withBrickExtent(new Extent(64, 64, 32))
            .withBrickRange(1, 2)
            .reduce(gpu, brick -> Thread.currentThread(), (one, other) -> one);

    assertEquals(Set.of(worker), loaders);
  }

  private static <T extends NativeType<T>> void fill(
      Device gpu, RandomAccessibleInterval<T> image, double value) {
    Bricks.in3D().withOutput(ImgLib2.store(image)).map(gpu, brick -> brick.output().fill(value));
  }

  private static Img<FloatType> lazy(LazyCellImg.Get<Cell<DirtyFloatArray>> cells) {
    return new LazyCellImg<>(CELLS, new FloatType(), cells);
  }

  private static Cell<DirtyFloatArray> newCell(long index) {
    return newCell(index, DirtyFloatArray::new);
  }

  private static <A> Cell<A> newCell(long index, IntFunction<A> dataOfLength) {
    return newCell(CELLS, index, dataOfLength);
  }

  private static <A> Cell<A> newCell(CellGrid grid, long index, IntFunction<A> dataOfLength) {
    long[] min = new long[3];
    int[] sides = new int[3];
    grid.getCellDimensions(index, min, sides);
    return new Cell<>(sides, min, dataOfLength.apply(sides[0] * sides[1] * sides[2]));
  }

  private static Img<FloatType> cached(Function<Long, Cell<FloatAccess>> cells) {
    Map<Long, Cell<FloatAccess>> cache = new ConcurrentHashMap<>();
    return new LazyCellImg<>(CELLS, new FloatType(), index -> cache.computeIfAbsent(index, cells));
  }

  @Test
  void refusesOtherTypesAndDimensions() {
    var type =
        assertThrows(IllegalArgumentException.class, () -> ImgLib2.store(ArrayImgs.bits(4, 4)));
    assertTrue(type.getMessage().contains("BitType"), type.getMessage());
    var dimensions =
        assertThrows(
            IllegalArgumentException.class, () -> ImgLib2.store(ArrayImgs.floats(2, 2, 2, 2)));
    assertTrue(dimensions.getMessage().contains("not 4"), dimensions.getMessage());
  }

  private static <T extends NativeType<T> & RealType<T>> void checkKinds(Device gpu, T type) {
    for (ImgFactory<T> from : kinds(type)) {
      for (ImgFactory<T> to : kinds(type)) {
        Img<T> image = random(from.create(13, 9, 7));
        Img<T> result = to.create(13, 9, 7);
        shift(gpu, image, result, BRICK);
        assertShifted(image, result);
      }
    }
  }

  private static <T extends NativeType<T>> List<ImgFactory<T>> kinds(T type) {
    return List.of(
        new ArrayImgFactory<>(type), new PlanarImgFactory<>(type), new CellImgFactory<>(type, 5));
  }

  private static <T extends RealType<T>> Img<T> random(Img<T> image) {
    Random random = new Random(3);
    image.forEach(pixel -> pixel.setReal(1f + random.nextInt(120)));
    return image;
  }

  private static <T extends NativeType<T>> void shift(
      Device gpu, RandomAccessibleInterval<T> from, RandomAccessibleInterval<T> to, Extent size) {
    Bricks.in3D()
        .withInput(ImgLib2.store(from), Halo.of(1), Boundary.MIRROR)
        .withOutput(ImgLib2.store(to))
        .withBrickExtent(size)
        .map(
            gpu,
            brick -> {
              Extent part = brick.extent();
              brick
                  .inputWithHalo()
                  .region(0, 0, 0, part.width(), part.height(), part.depth())
                  .copyTo(brick.output());
            });
  }

  private static <T extends RealType<T>> void assertShifted(
      RandomAccessibleInterval<T> image, Img<T> result) {
    RandomAccess<T> expected = Views.extendMirrorSingle(image).randomAccess();
    for (Cursor<T> actual = result.localizingCursor(); actual.hasNext(); ) {
      actual.fwd();
      for (int axis = 0; axis < result.numDimensions(); axis++) {
        expected.setPosition(actual.getLongPosition(axis) - 1, axis);
      }
      assertEquals(expected.get().getRealDouble(), actual.get().getRealDouble());
    }
  }
}
