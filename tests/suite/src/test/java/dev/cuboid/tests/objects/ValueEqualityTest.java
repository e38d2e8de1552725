package dev.cuboid.tests.objects;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.LaunchConfig;
import dev.cuboid.RawFile;
import dev.cuboid.Sampling;
import dev.cuboid.Sampling.AddressMode;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValueEqualityTest {
  @Test
  void descriptionsAreEqualExactlyIfAllTheirSettingsAre() {
    List<Object> first = distinctValues();
    List<Object> second = distinctValues();
    for (int i = 0; i < first.size(); i++) {
      assertEquals(first.get(i).hashCode(), second.get(i).hashCode());
      for (int j = 0; j < second.size(); j++) {
        assertEquals(i == j, first.get(i).equals(second.get(j)), i + " against " + j);
      }
    }
  }

  private static List<Object> distinctValues() {
    Extent small = new Extent(2, 2);
    Extent large = new Extent(4, 4);
    RawFile file = RawFile.of(Path.of("a.raw"), small, ElementType.INT16);
    return List.of(
        Sampling.nearest(),
        Sampling.linear(),
        Sampling.linear().withAddressMode(AddressMode.BORDER),
        Sampling.linear().withBorder(1),
        Sampling.linear().withNormalizedCoordinates(),
        Sampling.linear().withNormalizedValues(),
        LaunchConfig.of(small, small),
        LaunchConfig.of(large, small),
        LaunchConfig.of(small, large),
        LaunchConfig.of(small, small).withSharedBytes(8),
        file,
        file.withChannels(2),
        file.withByteOrder(ByteOrder.BIG_ENDIAN),
        file.withHeaderBytes(1),
        RawFile.of(Path.of("b.raw"), small, ElementType.INT16),
        RawFile.of(Path.of("a.raw"), large, ElementType.INT16),
        RawFile.of(Path.of("a.raw"), small, ElementType.UINT16));
  }
}
