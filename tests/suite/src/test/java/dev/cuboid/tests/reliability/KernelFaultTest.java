package dev.cuboid.tests.reliability;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Device;
import dev.cuboid.DriverException;
import dev.cuboid.Extent;
import dev.cuboid.GpuStream;
import dev.cuboid.Program;
import dev.cuboid.Volume3D;
import dev.cuboid.tests.support.ChildJvm;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class KernelFaultTest {
  @Test
  void laterCallsExplainTheLossAndClosingAddsNothing() throws Exception {
    ChildJvm.run(KernelFaultTest.class, List.of()).assertSucceeded();
  }

  public static void main(String[] arguments) {
    List<String> warnings = Fixtures.divertWarnings();
    DriverException thrown = assertThrows(DriverException.class, KernelFaultTest::fault);
    assertExplains(thrown);
    assertEquals(0, thrown.getSuppressed().length);
    assertEquals(List.of(), warnings);
  }

  private static void fault() {
    byte[] ptx = Fixtures.ptx();
    Extent large = new Extent(128, 128, 64);
    try (Device gpu = Device.open();
        GpuStream stream = gpu.newStream();
        Volume3D volume = Volume3D.builder(gpu, large).build()) {
      Program program = gpu.load(ptx);
      program.kernel("stray").launch(new Extent(1, 1), 64L);
      DriverException first = assertThrows(DriverException.class, gpu::synchronize);

      Stream<Executable> later =
          Stream.of(
              gpu::synchronize,
              stream::synchronize,
              volume::toFloatArray,
              () -> volume.get(0, 0, 0),
              () -> volume.upload(Fixtures.poison(large)),
              () -> volume.fill(1),
              () -> Volume3D.like(volume),
              gpu::newStream,
              () -> gpu.load(ptx),
              () -> program.kernel("stray").launch(new Extent(1, 1), 64L),
              () -> volume.on(stream).downloadAsync(Fixtures.poison(large)).join());
      assertAll(later.map(call -> () -> assertRepeats(first, call)));
      throw first;
    }
  }

  private static void assertRepeats(DriverException first, Executable call) {
    Throwable thrown = assertThrows(RuntimeException.class, call);
    if (thrown instanceof CompletionException) {
      thrown = thrown.getCause();
    }
    assertExplains(assertInstanceOf(DriverException.class, thrown));
    assertSame(first, thrown.getCause());
  }

  private static void assertExplains(DriverException fault) {
    assertEquals("CUDA_ERROR_ILLEGAL_ADDRESS", fault.codeName(), fault.getMessage());
    assertTrue(fault.getMessage().contains("kernel has faulted"), fault.getMessage());
    assertTrue(fault.getMessage().contains("context is lost"), fault.getMessage());
  }
}
