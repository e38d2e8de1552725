package dev.cuboid.tests.ops;

import static dev.cuboid.ElementType.FLOAT32;
import static dev.cuboid.ElementType.INT32;
import static dev.cuboid.ElementType.UINT8;

import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Ops;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("nvrtc")
class FormulaTest extends OperationFixture {
  @Test
  void inputsOfAnyTypeAndStorageCombineExactlyInPlace() {
    Extent extent = new Extent(67, 9, 3);
    Values a = Values.random(extent, 2, FLOAT32);
    Values b = Values.random(extent, 2, UINT8);
    Volume3D inOut = holding(a);
    Ops.evaluate("a / (b + 1)", inOut, inOut, holding(b, UINT8, Storage.CUDA_ARRAY));
    Values.of(extent, 2, (x, y, z, c) -> (float) (a.get(x, y, z, c) / (b.get(x, y, z, c) + 1)))
        .assertIn(inOut, 0, "quotient");
  }

  @Test
  void operatorsFollowCOnRealNumbers() {
    Values a = Values.row(-2, 0, 3, 8);
    Volume3D out = poisoned(a.extent);
    Ops.evaluate("a > 0 && !(a >= 8) || a == -2 ? 1/2 - - a*2 - 1 : (a<1)/4.e0", out, holding(a));
    Values.row(-4.5, 0.25, 5.5, 0).assertIn(out, 0, "operators");
  }

  @Test
  void functionsAreWithinAFewUnitsInTheLastPlace() {
    Values a = Values.row(0.3f, 1.5f, 2.75f);
    Volume3D out = poisoned(a.extent);
    Ops.evaluate(
        "abs(-a) + 2*sqrt(a) + exp(a) + 3*log(a) + sin(a) - cos(a) + tan(a/2) + 4*tanh(a)"
            + " + floor(a) - 2*ceil(a) + 5*rint(a) + isnan(log(-a)) + min(a, 1) - max(a, 2)"
            + " + pow(a, 1.5) + atan2(a, 2) + hypot(a, 1) + fmod(a, .5)",
        out,
        holding(a));
    a.map(v -> v + 2 * Math.sqrt(v) + Math.exp(v) + 3 * Math.log(v) + restOfTheSum(v))
        .assertIn(out, 2e-5, "functions");
  }

  private static double restOfTheSum(double v) {
    double waves = Math.sin(v) - Math.cos(v) + Math.tan(v / 2) + 4 * Math.tanh(v);
    double steps = Math.floor(v) - 2 * Math.ceil(v) + 5 * Math.rint(v) + 1;
    double pairs = Math.pow(v, 1.5) + Math.atan2(v, 2) + Math.hypot(v, 1) + v % 0.5;
    return waves + steps + Math.min(v, 1) - Math.max(v, 2) + pairs;
  }

  @Test
  void wideIntegersStayExactAndEachCallUsesItsOwnNumbers() {
    Volume3D grid = holding(Values.row(2_000_000_001), INT32);
    Ops.evaluate("a + 2", grid, grid);
    Ops.evaluate("a + 40", grid, grid);
    Values.row(2_000_000_043).assertIn(grid, 0, "sum");
  }

  @Test
  void takesFromNoInputsToEight() {
    Volume3D out = poisoned(new Extent(1, 1));
    Ops.evaluate("1 / 4", out);
    Values.row(0.25).assertIn(out, 0, "constant");

    Grid[] inputs = new Grid[9];
    Arrays.setAll(inputs, i -> holding(Values.row(1 << i)));
    Ops.evaluate("a - b + c - d + e - f + g - h", out, Arrays.copyOf(inputs, 8));
    Values.row(-85).assertIn(out, 0, "eight");
    assertRefused("8 inputs", () -> Ops.evaluate("a", out, inputs));
  }

  @Test
  void anythingButAFormulaIsRefusedWithItsPlace() {
    Volume3D grid = poisoned(new Extent(2, 2));
    assertRefused("\"b\" at index 4", () -> Ops.evaluate("a + b", grid, grid));
    assertRefused("\";\" at index 1", () -> Ops.evaluate("a; return", grid, grid));
    assertRefused("\"#\" at index 2", () -> Ops.evaluate("a\n#include <x>", grid, grid));
    assertRefused("\"*\" at index 3", () -> Ops.evaluate("a /* 2 */", grid, grid));
    assertRefused("expected \")\", but found its end", () -> Ops.evaluate("(a", grid, grid));
    assertRefused("expected \",\"", () -> Ops.evaluate("min(a)", grid, grid));
    assertRefused("its end", () -> Ops.evaluate("", grid, grid));
    assertRefused("nesting", () -> Ops.evaluate("(".repeat(900), grid, grid));
    assertRefused("1001", () -> Ops.evaluate("-".repeat(1000) + "a", grid, grid));
  }

  @Test
  void randomTextFailsOnlyInTheParser() {
    Volume3D grid = poisoned(new Extent(2, 2));
    String alphabet = "ab1.e+-*/()?:<=!&|, \n\0\"\\é";
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(6, 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
      assertRefused("in the formula", () -> Ops.evaluate(text + "@", grid, grid));
    }
  }
}
