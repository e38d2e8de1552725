package dev.cuboid.tests.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.CurrentContext;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.DriverException;
import dev.cuboid.Extent;
import dev.cuboid.jcuda.driver.CUresult;
import dev.cuboid.jcuda.driver.JCudaDriver;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.GpuOnly;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What a kernel's fault does to the tests of a class. */
class FaultingTestsTest {
  private static List<String> run() throws Exception {
    return ExtensionTest.runInChild(Faulty.class, true, "-Dcuboid.trackAllocations=false")
        .lines()
        .filter(line -> line.matches("\\d+ passed.*|[a-i]_.*"))
        .toList();
  }

  private static void assertLine(List<String> report, int index, String pattern) {
    assertTrue(report.get(index).matches(pattern), () -> String.join("\n", report));
  }

  @Test
  @EmulatorOnly
  void onTheEmulatorOnlyTheTestsThatFaultFail() throws Exception {
    List<String> report = run();
    assertLine(report, 0, "5 passed, 0 skipped");
    assertLine(report, 1, "a_faults.*CUDA_ERROR_ILLEGAL_ADDRESS.*");
    assertLine(report, 2, "c_neverWaits.*A kernel faulted.*");
    assertLine(report, 3, "d_onlyCloses.*A kernel faulted.*");
    assertLine(report, 4, "h_usesTheClass.*before a kernel faulted in Faulty.f_expectsItsFault.*");
  }

  @Test
  @GpuOnly
  void onAGpuTheLaterTestsSayWhyTheyFail() throws Exception {
    List<String> report = run();
    assertLine(report, 0, "0 passed, 0 skipped");
    assertLine(report, 1, "a_faults.*CUDA_ERROR_ILLEGAL_ADDRESS.*");
    for (int i = 2; i <= 9; i++) {
      assertLine(report, i, ".*did not run. A kernel faulted in Faulty.a_faults.*");
    }
  }

  @Disabled("run by FaultingTestsTest")
  @CuboidTest
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Faulty {
    private static final String PTX =
        """
        .version 8.0
        .target sm_75
        .address_size 64
        .visible .entry stray() { .reg .b64 %a; mov.u64 %a, 64; st.global.u64 [%a], %a; ret; }\
        """;

    /** It keeps the lost context retained. */
    private static Device ofClass;

    @BeforeAll
    static void rememberDevice(Device gpu) {
      ofClass = gpu;
    }

    private static void fault(Device gpu) {
      gpu.load(PTX.getBytes(UTF_8)).kernel("stray").launch(new Extent(1, 1));
    }

    private static void work(Device gpu) {
      try (DeviceBuffer buffer = DeviceBuffer.of(gpu, new float[] {7})) {
        assertEquals(7, buffer.get(0));
      }
    }

    @Test
    void a_faults(Device gpu) {
      fault(gpu);
      gpu.synchronize();
    }

    @Test
    void b_isRight(Device gpu) {
      work(gpu);
    }

    @Test
    void c_neverWaits(Device gpu) {
      fault(gpu);
    }

    @Test
    void d_onlyCloses(Device gpu) {
      try (DeviceBuffer buffer = DeviceBuffer.zeros(gpu, 1)) {
        fault(gpu);
      }
    }

    @Test
    void e_isRight(Device gpu) {
      work(gpu);
    }

    @Test
    void f_expectsItsFault(Device gpu) {
      fault(gpu);
      assertThrows(DriverException.class, gpu::synchronize);
    }

    @Test
    void g_isRight(Device gpu) {
      work(gpu);
    }

    @Test
    void h_usesTheClass() {
      work(ofClass);
    }

    @Test
    void i_seesItsFaultThroughTheRawLayer(Device gpu) {
      try (CurrentContext current = gpu.makeCurrent()) {
        fault(gpu);
        assertEquals(CUresult.CUDA_ERROR_ILLEGAL_ADDRESS, JCudaDriver.cuCtxSynchronize());
      }
    }
  }
}
