package dev.cuboid.tests.ops;

import static dev.cuboid.ElementType.FLOAT32;
import static dev.cuboid.ElementType.INT32;
import static dev.cuboid.ElementType.UINT8;
import static dev.cuboid.tests.support.Refusals.assertRefused;

import dev.cuboid.Extent;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.ops.Ops;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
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
    Ops.evaluate(List.of(inOut, holding(b, UINT8, Storage.CUDA_ARRAY)), inOut, "a / (b + 1)");
    Values.of(extent, 2, (x, y, z, c) -> (float) (a.get(x, y, z, c) / (b.get(x, y, z, c) + 1)))
        .assertIn(inOut, 0, "quotient");
  }

  @Test
  void operatorsFollowCOnRealNumbers() {
    Values a = Values.row(-2, 0, 3, 8);
    Volume3D out = poisoned(a.extent);
    Ops.evaluate(holding(a), out, "a > 0 && !(a >= 8) || a == -2 ? 1/2 - - a*2 - 1 : (a<1)/4.e0");
    Values.row(-4.5, 0.25, 5.5, 0).assertIn(out, 0, "operators");
  }

  @Test
  void functionsAreWithinAFewUnitsInTheLastPlace() {
    Values a = Values.row(0.3f, 1.5f, 2.75f);
    Volume3D out = poisoned(a.extent);
    Ops.evaluate(
        holding(a),
        out,
        "abs(-a) + 2*sqrt(a) + exp(a) + 3*log(a) + sin(a) - cos(a) + tan(a/2) + 4*tanh(a)"
            + " + floor(a) - 2*ceil(a) + 5*rint(a) + isnan(log(-a)) + min(a, 1) - max(a, 2)"
            + " + pow(a, 1.5) + atan2(a, 2) + hypot(a, 1) + fmod(a, .5)");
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
    Ops.evaluate(grid, grid, "a + 2");
    Ops.evaluate(grid, grid, "a + 40");
    Values.row(2_000_000_043).assertIn(grid, 0, "sum");
  }

  @Test
  void theOutputsTypeTakesPartInChoosingThePrecision() {
    Volume3D tenth = holding(Values.row(0.1f));
    Volume3D narrow = poisoned(new Extent(1, 1), 1, UINT8);
    Volume3D wide = poisoned(new Extent(1, 1), 1, INT32);
    Ops.evaluate(tenth, narrow, "a > 0.1");
    Ops.evaluate(tenth, wide, "a > 0.1");
    Values.row(0).assertIn(narrow, 0, "in float");
    Values.row(1).assertIn(wide, 0, "in double");
  }

  @Test
  void takesFromNoInputsToEight() {
    Volume3D out = poisoned(new Extent(1, 1));
    Ops.evaluate(List.of(), out, "1 / 4");
    Values.row(0.25).assertIn(out, 0, "constant");

    List<Volume3D> inputs =
        IntStream.range(0, 9).mapToObj(i -> holding(Values.row(1 << i))).toList();
    Ops.evaluate(inputs.subList(0, 8), out, "a - b + c - d + e - f + g - h");
    Values.row(-85).assertIn(out, 0, "eight");
    assertRefused(() -> Ops.evaluate(inputs, out, "a"), "8 inputs");
  }

  @Test
  void anythingButAFormulaIsRefusedWithItsPlace() {
    Volume3D grid = poisoned(new Extent(2, 2));
    assertRefused(() -> Ops.evaluate(grid, grid, "a + b"), "\"b\" at index 4");
    assertRefused(() -> Ops.evaluate(grid, grid, "a; return"), "\";\" at index 1");
    assertRefused(() -> Ops.evaluate(grid, grid, "a\n#include <x>"), "\"#\" at index 2");
    assertRefused(() -> Ops.evaluate(grid, grid, "a /* 2 */"), "\"*\" at index 3");
    assertRefused(() -> Ops.evaluate(grid, grid, "(a"), "expected \")\", but found its end");
    assertRefused(() -> Ops.evaluate(grid, grid, "min(a)"), "expected \",\"");
    assertRefused(() -> Ops.evaluate(grid, grid, ""), "its end");
    assertRefused(() -> Ops.evaluate(grid, grid, "(".repeat(900)), "nesting");
    assertRefused(() -> Ops.evaluate(grid, grid, "-".repeat(1000) + "a"), "1001");
  }

  @Test
  void randomTextFailsOnlyInTheParser() {
    Volume3D grid = poisoned(new Extent(2, 2));
    String alphabet = "ab1.e+-*/()?:<=!&|, \n\0\"\\é";
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(6, 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
      assertRefused(() -> Ops.evaluate(grid, grid, text + "@"), "in the formula");
    }
  }
}
