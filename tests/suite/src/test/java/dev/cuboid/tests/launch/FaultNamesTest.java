package dev.cuboid.tests.launch;

import static dev.cuboid.tests.launch.Fixtures.ONE;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Device;
import dev.cuboid.DriverException;
import dev.cuboid.KernelSource;
import dev.cuboid.tests.support.ChildJvm;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("nvrtc")
class FaultNamesTest {
  @Test
  void aFaultShowsNoMangledName() throws Exception {
    ChildJvm.run(FaultNamesTest.class, List.of()).assertSucceeded();
  }

  public static void main(String[] arguments) {
    String text =
        """
        namespace blur {
        static __device__ float weights[4];
        template <class T> __global__ void set(int byte) { *(volatile T*) ((char*) weights + byte) = 1; }
        }
        """;
    try (Device gpu = Device.open()) {
      gpu.compile(KernelSource.of(text).withInstantiation("blur::set<float>"))
          .kernel("blur::set<float>")
          .launch(ONE, gpu.isEmulated() ? 16 : 1);
      String message = assertThrows(DriverException.class, gpu::synchronize).getMessage();
      assertFalse(message.contains("_Z") || message.contains("_INTERNAL_"), message);
      if (gpu.isEmulated()) {
        assertTrue(message.contains("kernel blur::set<float>,"), message);
        assertTrue(message.contains("variable blur::weights"), message);
      }
    }
  }
}
