package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Folders.namesIn;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.RawFile;
import dev.cuboid.RawFileReader;
import dev.cuboid.RawFileWriter;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.SharedData;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@CuboidTest
class RawFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"true, PITCHED", "false, CUDA_ARRAY", "true, PINNED_HOST"})
  void filesHoldExactlyTheHeaderAndTheValues(boolean bigEndian, Storage storage, Device gpu)
      throws IOException {
    ByteOrder order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    Extent extent = new Extent(71, 53, 41);
    float[] ramp = ramp(2 * 71 * 53 * 41);
    byte[] header = {1, 2, 3};
    ByteBuffer expected = ByteBuffer.allocate(3 + 4 * ramp.length).order(order).put(header);
    expected.asFloatBuffer().put(ramp);
    RawFile file =
        RawFile.of(folder.resolve("a scan %d.raw"), extent, ElementType.FLOAT32)
            .withChannels(2)
            .withByteOrder(order)
            .withHeaderBytes(3);

    try (Volume3D volume =
        Volume3D.builder(gpu, extent).withChannels(2).withStorage(storage).build()) {
      volume.upload(ramp);
      file.write(volume, header);
      assertArrayEquals(expected.array(), Files.readAllBytes(file.path()));
      assertArrayEquals(ramp, volume.toFloatArray());

      volume.fill(-1);
      file.readInto(volume);
      assertArrayEquals(ramp, volume.toFloatArray());
      file.readInto(volume.region(0, 0, 0, 2, 2, 2), 69, 51, 39);
      assertEquals(ramp.length - 1, volume.getChannel(1, 1, 1, 1));
    }
    assertEquals(1, namesIn(folder).size());
  }

  /** It is large enough to cross the bus in several pieces, which end in the middle of elements. */
  @ParameterizedTest
  @CsvSource({"INT64, true", "UINT64, false"})
  void threeChannelsOfLongsKeepEveryBit(ElementType type, boolean bigEndian, Device gpu)
      throws IOException {
    ByteOrder order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    Extent extent = new Extent(71, 53, 41);
    long[] values = new Random(5).longs(3 * extent.elements()).toArray();
    ByteBuffer stored = ByteBuffer.allocate(Long.BYTES * values.length).order(order);
    stored.asLongBuffer().put(values);
    Path path = Files.write(folder.resolve("a.raw"), stored.array());
    RawFile file = RawFile.of(path, extent, type).withChannels(3).withByteOrder(order);

    try (Volume3D volume = file.read(gpu)) {
      assertArrayEquals(values, volume.toLongArray());
      Files.delete(path);
      file.write(volume);
    }
    assertArrayEquals(stored.array(), Files.readAllBytes(path));
  }

  @Test
  void failuresOfAnOpenFileNameItsPathAndTheCause(Device gpu) throws IOException {
    RawFile file = RawFile.of(folder.resolve("a.raw"), new Extent(2, 2), ElementType.FLOAT32);
    String path = file.path().toString();
    try (Array2D image = Array2D.zeros(gpu, 2, 2)) {
      try (RawFileWriter writer = file.newWriter(new byte[0])) {
        writer.commit();
        assertRefused(IOException.class, () -> writer.write(image, 0, 0, 0), path, "committed");
        assertRefused(IOException.class, writer::commit, path, "committed");
      }
      try (RawFileWriter writer = file.newWriter(new byte[0])) {
        writer.close();
        assertRefused(IOException.class, () -> writer.write(image, 0, 0, 0), path, "closed");
        assertRefused(IOException.class, writer::commit, path, "closed");
      }
      try (RawFileWriter writer = file.newWriter(new byte[0])) {
        Files.delete(writer.partialPath());
        assertRefused(NoSuchFileException.class, writer::commit, path);
      }
      Thread.currentThread().interrupt();
      assertThrows(ClosedByInterruptException.class, () -> file.write(image));
      assertTrue(Thread.interrupted());
      assertEquals(file.fileBytes(), Files.size(file.path()));

      try (RawFileReader reader = file.newReader()) {
        Files.write(file.path(), new byte[3]);
        assertRefused(EOFException.class, () -> reader.read(image, 0, 0, 0), path, "shrunk");
        reader.close();
        assertRefused(IOException.class, () -> reader.read(image, 0, 0, 0), path, "closed");
      }
    }
    assertEquals(List.of("a.raw"), namesIn(folder));
  }

  @Test
  void aFileOfTheWrongSizeIsRefusedWithBothSizes(Device gpu) throws IOException {
    Path path = Files.write(folder.resolve("a.raw"), new byte[100]);
    RawFile file = RawFile.of(path, new Extent(4, 4, 3), ElementType.UINT16);
    assertRefused(IOException.class, () -> file.read(gpu), "has 100 bytes", "needs 96");
    assertRefused(
        IOException.class, () -> file.withHeaderBytes(5).read(gpu), "has 100 bytes", "needs 101");
    assertThrows(
        NoSuchFileException.class,
        () -> RawFile.of(folder.resolve("b"), file.extent(), ElementType.UINT8).read(gpu));
  }

  @Test
  void aFailedWriteLeavesTheOldFile(Device gpu) throws IOException {
    Path path = Files.write(folder.resolve("a.raw"), new byte[] {7});
    RawFile file = RawFile.of(path, new Extent(2, 2), ElementType.FLOAT32);
    try (Array2D image = Array2D.zeros(gpu, 2, 2)) {
      assertRefused(() -> file.withChannels(2).write(image), "2-channel");
      assertRefused(
          () -> file.withHeaderBytes(4).write(image), "header of 4 bytes", "write(grid, header)");
      try (RawFileWriter abandoned = file.newWriter(new byte[0])) {
        abandoned.write(image, 0, 0, 0);
      }
      image.close();
      assertRefused(IllegalStateException.class, () -> file.write(image), "closed");
    }
    assertArrayEquals(new byte[] {7}, Files.readAllBytes(path));
    assertEquals(List.of("a.raw"), namesIn(folder));
  }

  @Test
  void othersFillAPartialFileInPlace(Device gpu) throws IOException {
    RawFile file = RawFile.of(folder.resolve("a.raw"), new Extent(3, 2), ElementType.UINT8);
    try (Array2D column = Array2D.builder(gpu, 1, 2).withElementType(ElementType.UINT8).build();
        RawFileWriter writer = file.newWriter(new byte[0])) {
      column.upload(new byte[] {7, 8});
      assertThrows(NoSuchFileException.class, () -> file.writeInPlace(column, 1, 0, 0));
      RawFile.of(writer.partialPath(), file.extent(), ElementType.UINT8)
          .writeInPlace(column, 1, 0, 0);
      writer.commit();
    }
    assertArrayEquals(new byte[] {0, 7, 0, 0, 8, 0}, Files.readAllBytes(file.path()));
  }

  @Test
  void boxesBeyondFourGibibytesAreWrittenAndRead(Device gpu) throws IOException {
    RawFile file =
        RawFile.of(folder.resolve("sparse.raw"), new Extent(2000, 2000, 1200), ElementType.UINT8);
    try (Volume3D box = Volume3D.builder(gpu, 2, 2, 2).withElementType(ElementType.UINT8).build()) {
      box.upload(new byte[] {1, 2, 3, 4, 5, 6, 7, 8});
      try (RawFileWriter writer = file.newWriter(new byte[0])) {
        writer.write(box, 1998, 1998, 1198);
        writer.commit();
      }
      try (var stored = new RandomAccessFile(file.path().toFile(), "r")) {
        assertEquals(4_800_000_000L, stored.length());
        stored.seek(stored.length() - 2);
        assertEquals(0x0708, stored.readShort());
      }
      file.readInto(box, 1997, 1998, 1198);
      assertArrayEquals(new byte[] {0, 1, 0, 3, 0, 5, 0, 7}, box.toByteArray());
    }
  }

  @Test
  void anMriScanHasItsKnownValues(Device gpu) throws IOException {
    RawFile file =
        RawFile.of(
                SharedData.file("data/anatomical.nii"), new Extent(33, 41, 25), ElementType.INT16)
            .withByteOrder(ByteOrder.BIG_ENDIAN)
            .withHeaderBytes(352);
    try (Volume3D scan = file.read(gpu)) {
      short[] values = scan.toShortArray();
      var statistics = IntStream.range(0, values.length).map(i -> values[i]).summaryStatistics();
      assertEquals(-610, statistics.getMin());
      assertEquals(30_393, statistics.getMax());
      assertEquals(284_166_082, statistics.getSum());
      assertEquals(11_881, scan.get(16, 20, 12));
    }
  }
}
