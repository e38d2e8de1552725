package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.HostVolume;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.Floats;
import dev.cuboid.tests.support.NeedsJava22;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The suite is compiled for Java 17, so it reaches {@code java.lang.foreign} by reflection. */
@CuboidTest
class SegmentTest {
  @ParameterizedTest
  @ValueSource(strings = {"ofShared", "ofConfined"})
  @NeedsJava22
  void aSegmentGoesUpAndDownInNativeOrder(String kind, Device gpu) throws Exception {
    float[] ramp = Floats.ramp(301 * 203 * 9);
    try (AutoCloseable arena = arena(kind);
        Volume3D volume = Volume3D.zeros(gpu, 301, 203, 9)) {
      Object segment = allocate(arena, 4L * ramp.length);
      FloatBuffer floats = bytesOf(segment, 0, 4L * ramp.length).asFloatBuffer().put(0, ramp);
      HostVolume host = HostVolume.ofSegment(segment, 301, 203, 9);
      volume.upload(host);
      assertArrayEquals(ramp, volume.toFloatArray());

      volume.region(0, 0, 1, 2, 1, 1).download(host.region(5, 0, 0, 2, 1, 1));
      ramp[5] = 301 * 203;
      ramp[6] = 301 * 203 + 1;
      assertEquals(FloatBuffer.wrap(ramp), floats);
    }
  }

  @Test
  @NeedsJava22
  void aSegmentMayExceed2Gib(Device gpu) throws Exception {
    int side = 1291;
    long bytes = (long) side * side * side;
    try (AutoCloseable arena = arena("ofShared");
        Volume3D volume = Volume3D.zeros(gpu, side, side, side, ElementType.UINT8)) {
      Object segment = allocate(arena, bytes);
      HostVolume host = HostVolume.ofSegment(segment, side, side, side);
      ByteBuffer end = bytesOf(segment, bytes - 2, 2).put(1, (byte) 7);
      volume.uploadAsync(host).join();
      assertEquals(7, volume.get(side - 1, side - 1, side - 1));
      volume.set(side - 2, side - 1, side - 1, 9);
      end.put(1, (byte) -1);
      volume.download(host);
      assertEquals(ByteBuffer.wrap(new byte[] {9, 7}), end);
    }
  }

  @Test
  @NeedsJava22
  void aSegmentThatDoesNotServeIsRefused(Device gpu) throws Exception {
    try (Array2D image = Array2D.zeros(gpu, 2, 2)) {
      Object segment;
      try (AutoCloseable arena = arena("ofShared")) {
        segment = allocate(arena, 16);
        HostVolume readOnly =
            HostVolume.ofSegment(
                type("MemorySegment").getMethod("asReadOnly").invoke(segment), 2, 2, 1);
        assertRefused(() -> image.download(readOnly), "read-only");
        assertRefused(() -> HostVolume.ofSegment(segment, 3, 1, 1), "16 bytes", "3 x 1");
        HostVolume tooShort = HostVolume.ofSegment(allocate(arena, 8), 2, 2, 1);
        assertRefused(() -> image.upload(tooShort), "8 bytes", "16 bytes");
      }
      assertThrows(
          IllegalStateException.class, () -> image.upload(HostVolume.ofSegment(segment, 2, 2, 1)));
      assertRefused(() -> HostVolume.ofSegment(new float[4], 2, 2, 1), "MemorySegment", "float[]");
    }
  }

  @Test
  @EnabledForJreRange(maxVersion = 21)
  void anOlderJavaSaysWhatItLacks() {
    assertRefused(
        UnsupportedOperationException.class, () -> HostVolume.ofSegment("", 1, 1, 1), "Java 22");
  }

  private static Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName("java.lang.foreign." + name);
  }

  private static AutoCloseable arena(String kind) throws ReflectiveOperationException {
    return (AutoCloseable) type("Arena").getMethod(kind).invoke(null);
  }

  private static Object allocate(Object arena, long bytes) throws ReflectiveOperationException {
    return type("Arena").getMethod("allocate", long.class, long.class).invoke(arena, bytes, 8L);
  }

  private static ByteBuffer bytesOf(Object segment, long offset, long bytes)
      throws ReflectiveOperationException {
    Class<?> segments = type("MemorySegment");
    Object slice =
        segments.getMethod("asSlice", long.class, long.class).invoke(segment, offset, bytes);
    return ((ByteBuffer) segments.getMethod("asByteBuffer").invoke(slice))
        .order(ByteOrder.nativeOrder());
  }
}
