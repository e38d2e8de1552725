package dev.cuboid.tests.ops;

import static dev.cuboid.ElementType.FLOAT32;
import static dev.cuboid.ElementType.UINT8;
import static dev.cuboid.tests.support.Refusals.assertRefused;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Channels;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChannelsTest extends OperationFixture {
  private static final Extent EXTENT = new Extent(47, 9, 2);

  @ParameterizedTest
  @CsvSource({
    "UINT8, 3, PITCHED",
    "INT16, 2, CUDA_ARRAY",
    "FLOAT32, 4, PINNED_HOST",
    "INT64, 3, DENSE",
    "FLOAT16, 1, PITCHED"
  })
  void splittingAndMergingKeepEveryValue(ElementType type, int channels, Storage storage) {
    Values values = Values.random(EXTENT, channels, type);
    List<Volume3D> planes =
        Stream.generate(() -> poisoned(EXTENT, 1, type, storage)).limit(channels).toList();
    Channels.split(holding(values, type, storage), planes);
    for (int channel = 0; channel < channels; channel++) {
      channelOf(values, channel).assertIn(planes.get(channel), 0, channel);
    }
    Volume3D merged = poisoned(EXTENT, channels, type, storage);
    Channels.merge(planes, merged);
    values.assertIn(merged, 0, "merged");
  }

  @Test
  void planesOfOtherTypesAreConverted() {
    Values values = Values.random(EXTENT, 2, FLOAT32);
    List<Volume3D> planes = List.of(poisoned(EXTENT, 1, UINT8), poisoned(EXTENT));
    Channels.split(holding(values), planes);
    channelOf(values, 0).as(UINT8).assertIn(planes.get(0), 0, "rounded");
    channelOf(values, 1).assertIn(planes.get(1), 0, "kept");

    Volume3D colour = poisoned(EXTENT, 3, UINT8);
    Channels.merge(List.of(planes.get(1), planes.get(0), planes.get(1)), colour);
    Values.of(EXTENT, 3, (x, y, z, c) -> values.get(x, y, z, c == 1 ? 0 : 1))
        .as(UINT8)
        .assertIn(colour, 0, "merged");
  }

  @Test
  void planesThatDoNotFitAreRefusedUntouched() {
    Volume3D pairs = poisoned(EXTENT, 2, FLOAT32);
    Volume3D plane = holding(randomFloats(47, 9, 2));
    assertRefused(() -> Channels.split(pairs, List.of(plane)), "2 channels", "got 1");
    assertRefused(() -> Channels.split(pairs, List.of()), "got 0");
    assertRefused(() -> Channels.split(pairs, List.of(plane, plane)), "0 and 1 overlap");
    assertRefused(() -> Channels.merge(List.of(plane, pairs), pairs), "channel 1", "one channel");
    assertRefused(() -> Channels.merge(List.of(plane.slice(0), plane), pairs), "47 x 9 x 2");
    randomFloats(47, 9, 2).assertIn(plane, 0, "untouched");
  }

  private static Values channelOf(Values values, int channel) {
    return Values.of(values.extent, 1, (x, y, z, c) -> values.get(x, y, z, channel));
  }
}
