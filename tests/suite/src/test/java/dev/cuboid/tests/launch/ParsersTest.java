package dev.cuboid.tests.launch;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Extent;
import dev.cuboid.LaunchConfig;
import dev.cuboid.internal.compile.PtxScanner;
import dev.cuboid.internal.compile.Symbols;
import dev.cuboid.internal.launch.Blocks;
import dev.cuboid.internal.signature.Kind;
import dev.cuboid.internal.signature.Parameter;
import dev.cuboid.internal.signature.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Seeded properties of what a launch is worked out from. */
class ParsersTest {
  private static final List<String> GAPS =
      List.of(" ", "\t", "\r\n", " /* .entry no(.param .u8 a) { */ ", " // a, b) \"\n");

  private final Random random = new Random(5);

  private String gap() {
    return GAPS.get(random.nextInt(GAPS.size()));
  }

  /** Makes up a kernel, and adds its parameters to {@code expected}. */
  private String entry(List<Parameter> expected) {
    List<String> declarations = new ArrayList<>();
    int end = 0;
    for (int i = random.nextInt(7); i > 0; i--) {
      int alignment = 1 << random.nextInt(4);
      int size = alignment;
      Kind kind = Kind.PTX_INTEGER;
      String type = ".u" + 8 * size + gap() + "p" + i;
      if (random.nextInt(3) == 0) {
        size = alignment * (1 + random.nextInt(20));
        kind = Kind.PTX_STRUCT;
        type = ".align" + gap() + alignment + gap() + ".b8 p" + i + "[" + size + "]";
      } else if (size >= 4 && random.nextBoolean()) {
        kind = Kind.FLOAT;
        type = ".f" + 8 * size + " p" + i;
      } else if (size == 8 && random.nextBoolean()) {
        type = ".u64 .ptr.global.align 16 p" + i;
      }
      while (end % alignment != 0) {
        end++;
      }
      expected.add(new Parameter(end, size, kind));
      declarations.add(gap() + ".param" + gap() + type + gap());
      end += size;
    }
    return ".file 1 \"a//.entry b(){\"\n.visible .entry k$1(%s)%s{ ret; }"
        .formatted(String.join(",", declarations), gap());
  }

  @Test
  void parametersAreReadWhateverSurroundsThem() {
    for (int round = 0; round < 500; round++) {
      List<Parameter> expected = new ArrayList<>();
      String ptx = entry(expected);
      assertEquals(List.of(new Signature("k$1", expected, null)), PtxScanner.kernelsOf(ptx), ptx);
    }
  }

  @Test
  void damagedPtxNeverGivesOverlappingParameters() {
    String noise = "0189[](),.x/*\" ";
    for (int round = 0; round < 2000; round++) {
      StringBuilder ptx = new StringBuilder(entry(new ArrayList<>()));
      for (int i = 0; i < 3; i++) {
        ptx.setCharAt(random.nextInt(ptx.length()), noise.charAt(random.nextInt(noise.length())));
      }
      for (Signature kernel : PtxScanner.kernelsOf(ptx.toString())) {
        int end = 0;
        for (Parameter parameter : kernel.parameters()) {
          assertTrue(parameter.offset() >= end, ptx::toString);
          end = parameter.end();
        }
      }
    }
  }

  @Test
  void mangledNamesComeBackAndCutOnesStayAsTheyAre() {
    for (int round = 0; round < 500; round++) {
      List<String> names = new ArrayList<>();
      StringBuilder mangled = new StringBuilder();
      for (int depth = 1 + random.nextInt(3); depth > 0; depth--) {
        String name = "EIL_".charAt(random.nextInt(4)) + "3E".repeat(random.nextInt(8));
        names.add(name);
        mangled.append(name.length()).append(name);
      }
      String symbol = names.size() == 1 ? "_Z" + mangled : "_ZN" + mangled + "E";
      assertEquals(String.join("::", names), Symbols.sourceName(symbol + "Pf"));
      String cut = symbol.substring(0, random.nextInt(symbol.length()));
      assertEquals(cut, Symbols.sourceName(cut));
    }
    assertEquals("_Z2tpIfEvPT_", Symbols.sourceName("_Z2tpIfEvPT_"));
    assertEquals("_ZN1a2tpIfEEvv", Symbols.sourceName("_ZN1a2tpIfEEvv"));
  }

  @Test
  void aChosenBlockCoversItsExtentWithinTheLimits() {
    for (int round = 0; round < 5000; round++) {
      Extent threads = new Extent(side(21), side(18), side(18));
      int most = 32 * (1 + random.nextInt(32));
      Extent block = Blocks.choose(threads, most);
      Extent grid = LaunchConfig.covering(threads, block).grid();
      assertTrue(block.elements() <= most, threads + " in " + block);
      assertCovers(threads.width(), grid.width(), block.width());
      assertCovers(threads.height(), grid.height(), block.height());
      assertCovers(threads.depth(), grid.depth(), block.depth());
    }
    assertEquals(new Extent(256, 1), Blocks.choose(new Extent(Integer.MAX_VALUE, 1), 1024));
    assertEquals(new Extent(1, 1024), Blocks.choose(new Extent(9, 1024 * 65_535), 1024));
    assertRefused(() -> Blocks.choose(new Extent(9, 1024 * 65_535 + 1), 1024), "65535", "1024");
  }

  private int side(int bits) {
    return 1 + random.nextInt(1 << random.nextInt(bits + 1));
  }

  private static void assertCovers(int threads, int blocks, int block) {
    assertTrue((long) blocks * block >= threads && (long) (blocks - 1) * block < threads);
  }
}
