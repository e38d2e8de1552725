package dev.cuboid.tests.objects;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.HostVolume;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.junit.CuboidTest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Random copies and fills between volumes of every kind, against plain byte arrays. */
@CuboidTest
class RandomBoxCopyTest {
  private Random random;
  private ElementType type;
  private int channels;

  /** A volume, or host data if {@code volume} is null, and the bytes that it should hold. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Place(Extent extent, @Nullable Volume3D volume, ByteBuffer host, byte[] model) {}

  private record Corner(int x, int y, int z) {}

  @Test
  void smallBoxesMatchTheModel(Device gpu) {
    IntStream.range(0, 60).forEach(seed -> run(gpu, seed, 14, 40));
  }

  @Test
  void boxesLargeEnoughForWorkersMatchTheModel(Device gpu) {
    IntStream.range(100, 108).forEach(seed -> run(gpu, seed, 90, 30));
  }

  private void run(Device gpu, int seed, int longestSide, int steps) {
    random = new Random(seed * 7919L);
    type = List.of(ElementType.values()).get(seed % ElementType.values().length);
    channels = 1 + random.nextInt(4);
    List<Place> places = new ArrayList<>();
    try {
      for (Storage storage : Storage.values()) {
        if ((type.bytes() < Long.BYTES && channels != 3) || !storage.name().endsWith("ARRAY")) {
          Extent extent = randomExtent(longestSide);
          var builder = Volume3D.builder(gpu, extent).withElementType(type).withChannels(channels);
          byte[] zeros = new byte[bytes(extent)];
          places.add(new Place(extent, builder.withStorage(storage).build(), buffer(zeros), zeros));
        }
      }
      Extent extent = randomExtent(longestSide);
      byte[] noise = new byte[bytes(extent)];
      random.nextBytes(noise);
      Place host = new Place(extent, null, buffer(noise), noise);
      List<Place> volumes = List.copyOf(places);
      places.add(host);

      volumes.forEach(volume -> copy(host, volume));
      for (int step = 0; step < steps; step++) {
        Place volume = volumes.get(random.nextInt(volumes.size()));
        Place other = places.get(random.nextInt(places.size()));
        switch (random.nextInt(5)) {
          case 0 -> fill(volume);
          case 1, 2 -> copy(volume, other);
          default -> copy(other, volume);
        }
      }
      for (Place place : places) {
        if (place.volume() != null) {
          Arrays.fill(place.host().array(), (byte) 0x5a);
          place.volume().download(place.host());
        }
        assertArrayEquals(
            place.model(), place.host().array(), "seed " + seed + ", " + place.volume());
      }
    } finally {
      places.stream().map(Place::volume).filter(volume -> volume != null).forEach(Grid::close);
    }
  }

  private void copy(Place from, Place to) {
    Extent size = randomPart(from.extent(), to.extent());
    Corner source = randomCorner(from, size);
    Corner target = randomCorner(to, size);
    if (from.volume() == null) {
      view(to, target, size).upload(hostView(from, source, size));
    } else if (to.volume() == null) {
      view(from, source, size).download(hostView(to, target, size));
    } else {
      view(from, source, size).copyTo(view(to, target, size));
    }

    byte[] before = from.model().clone();
    for (int z = 0; z < size.depth(); z++) {
      for (int y = 0; y < size.height(); y++) {
        int length = size.width() * elementBytes();
        System.arraycopy(
            before, row(from, source, y, z), to.model(), row(to, target, y, z), length);
      }
    }
  }

  private void fill(Place place) {
    Extent size = randomPart(place.extent(), place.extent());
    Corner corner = randomCorner(place, size);
    double[] values = random.ints(channels, 1, 3).asDoubleStream().toArray();
    view(place, corner, size).fill(values);

    ByteBuffer model = ByteBuffer.wrap(place.model()).order(ByteOrder.nativeOrder());
    for (int z = 0; z < size.depth(); z++) {
      for (int y = 0; y < size.height(); y++) {
        model.position(row(place, corner, y, z));
        for (int i = 0; i < size.width() * channels; i++) {
          put(model, (int) values[i % channels]);
        }
      }
    }
  }

  private void put(ByteBuffer model, int oneOrTwo) {
    switch (type) {
      case UINT8, INT8 -> model.put((byte) oneOrTwo);
      case UINT16, INT16 -> model.putShort((short) oneOrTwo);
      case UINT32, INT32 -> model.putInt(oneOrTwo);
      case FLOAT16 -> model.putShort((short) (oneOrTwo == 1 ? 0x3c00 : 0x4000));
      case FLOAT32 -> model.putFloat(oneOrTwo);
      case FLOAT64 -> model.putDouble(oneOrTwo);
      case INT64, UINT64 -> model.putLong(oneOrTwo);
    }
  }

  private static Volume3D view(Place place, Corner at, Extent size) {
    return place.volume().region(at.x(), at.y(), at.z(), size.width(), size.height(), size.depth());
  }

  private static HostVolume hostView(Place place, Corner at, Extent size) {
    Extent whole = place.extent();
    return HostVolume.of(place.host(), whole.width(), whole.height(), whole.depth())
        .region(at.x(), at.y(), at.z(), size.width(), size.height(), size.depth());
  }

  private int row(Place place, Corner at, int y, int z) {
    Extent whole = place.extent();
    return elementBytes() * (at.x() + whole.width() * (at.y() + y + whole.height() * (at.z() + z)));
  }

  private Extent randomExtent(int longest) {
    int least = longest > 20 ? longest / 2 : 1;
    int[] sides = random.ints(3, least, longest + 1).toArray();
    return new Extent(sides[0], sides[1], sides[2]);
  }

  private Extent randomPart(Extent a, Extent b) {
    return new Extent(
        side(a.width(), b.width()), side(a.height(), b.height()), side(a.depth(), b.depth()));
  }

  /** Often the longest that fits, since full rows and slices take paths of their own. */
  private int side(int a, int b) {
    return random.nextBoolean() ? Math.min(a, b) : 1 + random.nextInt(Math.min(a, b));
  }

  private Corner randomCorner(Place place, Extent size) {
    Extent whole = place.extent();
    return new Corner(
        random.nextInt(whole.width() - size.width() + 1),
        random.nextInt(whole.height() - size.height() + 1),
        random.nextInt(whole.depth() - size.depth() + 1));
  }

  private int elementBytes() {
    return type.bytes() * channels;
  }

  private int bytes(Extent extent) {
    return (int) extent.elements() * elementBytes();
  }

  private static ByteBuffer buffer(byte[] content) {
    return ByteBuffer.wrap(content.clone()).order(ByteOrder.nativeOrder());
  }
}
