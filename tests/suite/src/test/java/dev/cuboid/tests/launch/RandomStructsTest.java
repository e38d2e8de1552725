package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.KernelSource;
import dev.cuboid.Program;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.launch.RandomStruct.Piece;
import dev.cuboid.tests.launch.RandomStruct.Value;
import dev.cuboid.tests.support.LoggedWarnings;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kernels read each member by its name, so only the compiler says where that is. */
@CuboidTest
@Tag("nvrtc")
class RandomStructsTest {
  private static final int STRUCTS = 40;
  private static final byte BEFORE = 101;
  private static final short AFTER = 1002;

  @Test
  void everyMemberArrivesAndComesBack(Device gpu) {
    long seed = Long.getLong("cuboid.tests.seed", 1);
    Random random = new Random(seed);
    List<RandomStruct> structs =
        IntStream.range(0, STRUCTS).mapToObj(i -> RandomStruct.generate("S" + i, random)).toList();
    Program program =
        gpu.compile(structs.stream().map(RandomStructsTest::source).collect(Collectors.joining()));
    List<String> warnings =
        LoggedWarnings.during(() -> structs.forEach(struct -> check(gpu, program, struct, seed)));
    assertEquals(List.of(), warnings);
  }

  /** With no variable and no plain kernel, nothing but a template's code uses a struct. */
  @Test
  void everyMemberArrivesInAKernelTemplate(Device gpu) {
    long seed = Long.getLong("cuboid.tests.seed", 1);
    Random random = new Random(seed);
    List<RandomStruct> structs =
        IntStream.range(0, STRUCTS / 2)
            .mapToObj(i -> RandomStruct.generate("S" + i, random))
            .toList();
    KernelSource source =
        KernelSource.of(
            structs.stream().map(RandomStructsTest::template).collect(Collectors.joining()));
    for (RandomStruct struct : structs) {
      source = source.withInstantiation(instance(struct));
    }
    Program program = gpu.compile(source);
    assertFalse(program.log().matches("(?s).*(offsets|cuboid_probe).*"), program.log());
    for (RandomStruct struct : structs) {
      Value given = struct.value(1);
      try (DeviceBuffer out = DeviceBuffer.of(gpu, new double[struct.leaves().size()])) {
        out.fill(Double.NaN);
        program.kernel(instance(struct)).launch(ONE, out, given);
        assertArrayEquals(
            numbers(given), out.toDoubleArray(), "seed " + seed + "\n" + struct.definitions());
      }
    }
  }

  private static String instance(RandomStruct struct) {
    return "run%1$s<%1$s>".formatted(struct.name());
  }

  private static String template(RandomStruct struct) {
    return struct.definitions()
        + "template <class T> __global__ void run%s(double* out, T from) {%s }\n"
            .formatted(struct.name(), listing(struct));
  }

  /** Statements that copy each member of {@code from} to {@code out}. */
  private static String listing(RandomStruct struct) {
    return struct.leaves().stream()
        .map(leaf -> " *out++ = from" + leaf.path() + ";")
        .collect(Collectors.joining());
  }

  private static String source(RandomStruct struct) {
    return struct.definitions()
        + """
        __constant__ NAME oneNAME;
        namespace arrays { __constant__ NAME twoNAME[2]; }
        __device__ NAME keptNAME;
        __device__ __noinline__ double* list(double* out, const NAME& from) {MEMBERS return out; }
        __global__ void runNAME(double* out, char before, NAME given, short after) {
          *out++ = before;
          *out++ = after;
          list(list(list(list(out, given), oneNAME), arrays::twoNAME[0]), arrays::twoNAME[1]);
          keptNAME = given;
        }
        """
            .replace("NAME", struct.name())
            .replace("MEMBERS", listing(struct));
  }

  private static void check(Device gpu, Program program, RandomStruct struct, long seed) {
    String name = struct.name();
    String context = "seed " + seed + "\n" + struct.definitions();
    Value given = struct.value(1);
    Value one = struct.value(-128);
    Value[] two = {struct.value(11), struct.value(-100)};
    double[] expected = numbers(given, one, two[0], two[1]);
    try (DeviceBuffer out = DeviceBuffer.of(gpu, new double[2 + expected.length])) {
      out.fill(Double.NaN);
      program.setConstant("one" + name, one);
      program.setConstant("arrays::two" + name, two);
      program.kernel("run" + name).launch(ONE, out, BEFORE, given, AFTER);
      assertArrayEquals(new double[] {BEFORE, AFTER}, out.region(0, 2).toDoubleArray(), context);
      assertArrayEquals(expected, out.region(2, expected.length).toDoubleArray(), context);
    }
    assertArrayEquals(
        numbers(given), numbers(program.getVariableLike("kept" + name, one)), context);
    assertArrayEquals(
        numbers(two),
        numbers(program.getVariableLike("arrays::two" + name, new Value[] {one, one})),
        context);
  }

  private static double[] numbers(Value... values) {
    return Stream.of(values)
        .flatMap(value -> Arrays.stream(value.pieces()))
        .mapToDouble(Piece::value)
        .toArray();
  }
}
