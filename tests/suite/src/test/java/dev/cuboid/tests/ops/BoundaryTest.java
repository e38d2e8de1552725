package dev.cuboid.tests.ops;

import static dev.cuboid.tests.support.Boundaries.bounce;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.cuboid.Boundary;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoundaryTest {
  @Test
  void rulesExtendALineAsSciPysDo() {
    assertEquals("aaaaaabcdddddd", extend(Boundary.NEAREST));
    assertEquals("ddcbaabcddcbaa", extend(Boundary.REFLECT));
    assertEquals("bcdcbabcdcbabc", extend(Boundary.MIRROR));
    assertEquals("dabcdabcdabcda", extend(Boundary.WRAP));
    assertEquals("kkkkkabcdkkkkk", extend(Boundary.constant(1)));
  }

  @Test
  void positionsMayLieAtAnyDistance() {
    for (Boundary boundary : OperationFixture.BOUNDARIES) {
      for (int size = 1; size < 6; size++) {
        for (int position = -40; position < 40; position++) {
          assertEquals(bounce(position, size, boundary), boundary.index(position, size));
        }
      }
    }
    assertEquals(0, Boundary.REFLECT.index(Long.MIN_VALUE, 4));
    assertEquals(0, Boundary.REFLECT.index(2L * Integer.MAX_VALUE - 1, Integer.MAX_VALUE));
    assertRefused(() -> Boundary.WRAP.index(0, 0), "is 0");
  }

  @Test
  void constantsAreEqualByValue() {
    assertEquals(Boundary.constant(Double.NaN), Boundary.constant(Double.NaN));
    assertNotEquals(Boundary.constant(1), Boundary.constant(2));
  }

  @Test
  void onlyAConstantHasAValue() {
    assertEquals(2.5, Boundary.constant(2.5).value());
    assertRefused(IllegalStateException.class, Boundary.WRAP::value, "wrap has no value");
  }

  private static String extend(Boundary boundary) {
    return IntStream.range(-5, 9)
        .mapToObj(position -> Character.toString("kabcd".charAt(1 + boundary.index(position, 4))))
        .collect(Collectors.joining());
  }
}
