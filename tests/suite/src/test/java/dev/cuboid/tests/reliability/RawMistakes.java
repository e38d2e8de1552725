package dev.cuboid.tests.reliability;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.jcuda.CudaException;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.JCudaDriver;
import dev.cuboid.jcuda.runtime.JCuda;
import dev.cuboid.tests.support.OwnContext;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Calls of the raw layer that are wrong by construction. None may succeed, or write anything. */
abstract class RawMistakes {
  static final int HOST_BYTES = 256;
  private static final int[] ON_DEVICE = IntStream.range(1, 1 << 16).toArray();
  private static final Set<String> EXCEPTIONS =
      Set.of("IllegalArgumentException", "NullPointerException");

  final SplittableRandom random = BadCallsTest.seededRandom();
  final OwnContext context = new OwnContext();
  final CUdeviceptr device = context.upload(ON_DEVICE);
  final float[] array = new float[HOST_BYTES / Float.BYTES];
  private final CUdeviceptr pinned = context.pinned(new int[HOST_BYTES / Integer.BYTES]);

  /** The buffer that calls are given is the middle third of this one. */
  private final ByteBuffer direct = ByteBuffer.allocateDirect(3 * HOST_BYTES);

  /**
   * Makes the mistakes in turn, in either error mode. {@code codes} are the names of those allowed.
   */
  final void assertRefusals(
      List<IntSupplier> mistakes, int calls, IntFunction<String> nameOfCode, Set<String> codes) {
    Map<String, Integer> outcomes = new TreeMap<>();
    for (int i = 0; i < calls; i++) {
      JCudaDriver.setExceptionsEnabled(random.nextBoolean());
      JCuda.setExceptionsEnabled(random.nextBoolean());
      String outcome = outcomeOf(mistakes.get(i % mistakes.size()), nameOfCode);
      String which = "mistake %d, call %d: %s".formatted(i % mistakes.size(), i, outcome);
      assertTrue(codes.contains(outcome) || EXCEPTIONS.contains(outcome), which);
      outcomes.merge(outcome, 1, Integer::sum);
    }
    assertArrayEquals(ON_DEVICE, context.download(device, ON_DEVICE.length));
    assertArrayEquals(new float[array.length], array);
    assertEquals(ByteBuffer.allocate(3 * HOST_BYTES), direct);
    assertEquals(ByteBuffer.allocate(HOST_BYTES), pinned.getByteBuffer());
    System.out.println(outcomes);
  }

  private static String outcomeOf(IntSupplier call, IntFunction<String> nameOfCode) {
    try {
      return nameOfCode.apply(call.getAsInt());
    } catch (CudaException failure) {
      return nameOfCode.apply(failure.getCode());
    } catch (RuntimeException refusal) {
      return refusal.getClass().getSimpleName();
    }
  }

  final ByteBuffer window() {
    return direct.slice(HOST_BYTES, HOST_BYTES);
  }

  final Pointer host() {
    return switch (random.nextInt(3)) {
      case 0 -> Pointer.to(array);
      case 1 -> Pointer.to(window());
      default -> pinned;
    };
  }

  final long pastHost() {
    return random.nextBoolean() ? above(HOST_BYTES - 8) : -1L - random.nextInt(HOST_BYTES);
  }

  /** A {@code size_t} over the limit: just over, or so far that products and sums overflow. */
  final long above(long limit) {
    return random.nextBoolean() ? limit + 1 + random.nextInt(40) : enormous();
  }

  final long enormous() {
    return switch (random.nextInt(3)) {
      case 0 -> 1L << random.nextInt(44, 64);
      case 1 -> Long.MAX_VALUE - random.nextInt(40);
      default -> -1L - random.nextInt(40);
    };
  }
}
