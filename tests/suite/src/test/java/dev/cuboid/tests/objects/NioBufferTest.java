package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Floats.poison;
import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.NeedsJava22;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@CuboidTest
class NioBufferTest {
  private static final int SIDE = 300;
  private static final int COUNT = SIDE * SIDE;

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void byteOrderAndPositionAreHonoured(boolean direct, boolean bigEndian, Device gpu) {
    int capacity = 3 + 4 * COUNT + 5;
    ByteBuffer bytes = direct ? ByteBuffer.allocateDirect(capacity) : ByteBuffer.allocate(capacity);
    bytes.order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    IntStream.range(0, COUNT).forEach(i -> bytes.putFloat(3 + 4 * i, i));
    bytes.position(3).limit(3 + 4 * COUNT);

    try (Array2D image = Array2D.zeros(gpu, SIDE, SIDE)) {
      image.upload(bytes);
      assertArrayEquals(ramp(COUNT), image.toFloatArray());
      image.fill(0);
      image.upload(bytes.asFloatBuffer().asReadOnlyBuffer());
      assertArrayEquals(ramp(COUNT), image.toFloatArray());

      image.fill(2.5);
      image.download(bytes);
      assertEquals(3, bytes.position());
      assertEquals(2.5f, bytes.getFloat(3));
      assertEquals(2.5f, bytes.getFloat(3 + 4 * (COUNT - 1)));
      assertEquals(0, bytes.clear().get(3 + 4 * COUNT));
    }
  }

  @Test
  void aSliceOfAHeapBufferKeepsItsOffset(Device gpu) {
    float[] array = poison(8);
    try (Array2D image = Array2D.of(gpu, ramp(4), 2, 2)) {
      image.download(FloatBuffer.wrap(array).slice(2, 5).position(1));
    }
    assertArrayEquals(new float[] {-1, -1, -1, 0, 1, 2, 3, -1}, array);
  }

  @Test
  @NeedsJava22
  void aLargeBufferOfAConfinedArenaIsCopiedByItsOwner(Device gpu) throws Exception {
    int side = 4096;
    Class<?> arenas = Class.forName("java.lang.foreign.Arena");
    Method asByteBuffer =
        Class.forName("java.lang.foreign.MemorySegment").getMethod("asByteBuffer");
    try (var arena = (AutoCloseable) arenas.getMethod("ofConfined").invoke(null);
        Array2D image = Array2D.of(gpu, ramp(side * side), side, side)) {
      Object segment = arenas.getMethod("allocate", long.class).invoke(arena, 4L * side * side);
      var bytes = (ByteBuffer) asByteBuffer.invoke(segment);
      image.download(bytes);
      image.fill(-1);
      image.upload(bytes);
      assertArrayEquals(ramp(side * side), image.toFloatArray());
    }
  }

  @Test
  void unfitBuffersAreRefused(Device gpu) {
    try (Array2D image = Array2D.zeros(gpu, 3, 2)) {
      assertRefused(() -> image.download(FloatBuffer.allocate(6).asReadOnlyBuffer()), "read-only");
      assertRefused(() -> image.upload(FloatBuffer.allocate(7)), "7 remaining", "6 elements");
      assertRefused(() -> image.upload(ByteBuffer.allocate(25)), "25 remaining", "24 bytes");
      assertRefused(() -> image.upload(ShortBuffer.allocate(12)), "short buffer", "FLOAT32");
    }
  }
}
