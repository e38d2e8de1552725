package dev.cuboid.tests.bricks;

import static dev.cuboid.tests.support.Folders.namesIn;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.RawFile;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.BrickException;
import dev.cuboid.bricks.BrickFunction;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.junit.CuboidTest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A run sees one version of an input file, or fails. */
@CuboidTest
class ChangingInputTest {
  private static final Extent WHOLE = new Extent(4, 3, 6);
  private static final int SLICE = 4 * 3;

  @TempDir Path folder;
  private Path input;
  private Path other;
  private Path output;
  private Bricks<Volume3D> slices;

  private interface Change {
    void make() throws IOException;
  }

  @BeforeEach
  void describe() throws IOException {
    input = folder.resolve("in.raw");
    other = folder.resolve("other.raw");
    output = folder.resolve("out.raw");
    slices =
        Bricks.in3D()
            .withInput(BrickStore.of(raw(input)))
            .withBrickExtent(new Extent(4, 3, 1))
            .withWorkersPerDevice(1);
    writeOnes();
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "it cannot find an open file that has lost its name")
  void aFileThatLosesItsNameIsReadToTheEnd(Device gpu) throws IOException {
    List<Change> harmless =
        List.of(
            () -> Files.move(Files.write(other, all(2)), input, StandardCopyOption.ATOMIC_MOVE),
            () -> Files.delete(input),
            () -> Files.move(input, other),
            () ->
                Files.setPosixFilePermissions(input, PosixFilePermissions.fromString("r--------")));
    for (Change change : harmless) {
      writeOnes();
      copyDespite(gpu, change);
      assertArrayEquals(all(1), Files.readAllBytes(output));
    }
  }

  @Test
  void aFileThatIsRewrittenFailsTheRun(Device gpu) throws IOException {
    try (Volume3D zeros = Volume3D.builder(gpu, WHOLE).withElementType(ElementType.UINT8).build()) {
      List<Change> harmful =
          List.of(
              () -> Files.write(input, all(2)),
              () -> Files.write(input, all(2), StandardOpenOption.WRITE),
              () -> Files.write(input, new byte[1]),
              () -> Files.write(Files.move(input, other), all(2)),
              () -> Files.delete(Files.write(input, all(2))),
              () -> raw(input).writeInPlace(zeros, 0, 0, 0));
      for (Change change : harmful) {
        writeOnes();
        assertRefused(BrickException.class, () -> copyDespite(gpu, change), input.toString());
        Files.deleteIfExists(input);
        Files.deleteIfExists(other);
        assertEquals(List.of(), namesIn(folder));
      }
    }
  }

  @Test
  void aRunMayOverwriteWhatItHasRead(Device gpu) throws IOException {
    slices
        .withWorkersPerDevice(3)
        .map(
            gpu,
            brick -> {
              brick.input().fill(brick.input().get(0, 0, 0) + 1);
              raw(input).writeInPlace(brick.input(), 0, 0, (int) brick.z());
            });
    assertArrayEquals(all(2), Files.readAllBytes(input));
  }

  @Test
  void anOutputOfTheUsersOwnMayBeTheInputFile(Device gpu) throws IOException {
    BrickFunction<Volume3D> addOne = brick -> brick.output().fill(brick.input().get(0, 0, 0) + 1);
    slices.withOutput(inputInPlace(true)).map(gpu, addOne);
    assertArrayEquals(all(2), Files.readAllBytes(input));

    // Processes that share a run see each other's writes, which no store can declare.
    slices.withOutput(inputInPlace(false)).withBrickRange(0, 3).map(gpu, addOne);
    slices.withOutput(inputInPlace(false)).withBrickRange(3, 6).map(gpu, addOne);
    assertArrayEquals(all(3), Files.readAllBytes(input));

    // With no halo, nothing has to wait, so the store need not say that it overwrites the input.
    slices.withOutput(inputInPlace(false)).map(gpu, addOne);
    assertArrayEquals(all(4), Files.readAllBytes(input));
  }

  private BrickStore inputInPlace(boolean saysSo) {
    return new ForwardingStore(BrickStore.of(raw(input))) {
      @Override
      public Writer newWriter() {
        return this::writeSlice;
      }

      private void writeSlice(Grid source, long x, long y, long z) throws IOException {
        try (var file = new RandomAccessFile(input.toFile(), "rw")) {
          file.seek(z * SLICE);
          file.write(source.toByteArray());
        }
      }

      @Override
      public boolean overwrites(BrickStore store) {
        return saysSo;
      }
    };
  }

  private void copyDespite(Device gpu, Change change) {
    slices
        .withOutput(BrickStore.of(raw(output)))
        .map(
            gpu,
            brick -> {
              if (brick.index() == 2) {
                change.make();
              }
              brick.input().copyTo(brick.output());
            });
  }

  /** The file gets an old date, since a file system's clock may tick more slowly than a test. */
  private void writeOnes() throws IOException {
    Files.deleteIfExists(input);
    Files.setLastModifiedTime(Files.write(input, all(1)), FileTime.fromMillis(0));
  }

  private static byte[] all(int value) {
    byte[] bytes = new byte[(int) WHOLE.elements()];
    Arrays.fill(bytes, (byte) value);
    return bytes;
  }

  private static RawFile raw(Path path) {
    return RawFile.of(path, WHOLE, ElementType.UINT8);
  }
}
