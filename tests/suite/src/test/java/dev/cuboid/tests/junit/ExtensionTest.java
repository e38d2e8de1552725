package dev.cuboid.tests.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.ops.Ops;
import dev.cuboid.tests.support.ChildJvm;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs small test classes as a user's build would, and looks at their results. */
class ExtensionTest {
  private static final String FIXTURE = "run by ExtensionTest";
  private static final String NO_DRIVER = "-Dcuboid.driver=no-such-driver";

  @Test
  void eachTestHasADeviceOfItsOwnThatIsClosedAfterwards() {
    assertEquals("2 passed, 0 skipped\n", run(Tidy.class, false));
    assertEquals(2, Tidy.SEEN.size());
    assertNotSame(Tidy.SEEN.get(0), Tidy.SEEN.get(1));
    Tidy.SEEN.forEach(device -> assertThrows(IllegalStateException.class, device::synchronize));
    assertThrows(IllegalStateException.class, Tidy.ofClass::synchronize);
  }

  @Test
  void aLeakFailsItsOwnTestEvenIfTheCleanerHasFreedIt() throws Exception {
    String report = runInChild(Leaky.class, false, "-Dcuboid.trackAllocations=true");
    assertTrue(report.contains("1 passed, 0 skipped"), report);
    assertTrue(report.matches("(?s).*keeps.*did not close:\n[^\n]*3 x 2.*Leaky.keeps.*"), report);
    assertTrue(report.matches("(?s).*drops.*did not close:\n[^\n]*5 x 1.*Leaky.drops.*"), report);
  }

  @Test
  void whatTheDeviceOfAClassKeepsForItselfIsNoLeak() {
    assertEquals("1 passed, 0 skipped\n", run(OneDevice.class, false));
  }

  @Test
  void skipsWithoutADevice() throws Exception {
    String report = runInChild(Leaky.class, false, NO_DRIVER);
    assertTrue(report.endsWith("0 passed, 3 skipped\n"), report);
  }

  @Test
  void failsWithoutADeviceIfOneIsRequired() throws Exception {
    String report = runInChild(Leaky.class, true, NO_DRIVER);
    assertTrue(report.contains("0 passed, 0 skipped"), report);
    assertEquals(3, report.lines().filter(line -> line.contains("no-such-driver\"")).count());
  }

  static String runInChild(Class<?> tests, boolean required, String option) throws Exception {
    return ChildJvm.run(ExtensionTest.class, List.of(option), tests.getName(), "" + required)
        .assertSucceeded();
  }

  public static void main(String[] arguments) throws ClassNotFoundException {
    System.out.print(run(Class.forName(arguments[0]), Boolean.parseBoolean(arguments[1])));
  }

  private static String run(Class<?> tests, boolean required) {
    var listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(tests))
                .configurationParameter("junit.jupiter.conditions.deactivate", "*DisabledCondition")
                .configurationParameter("cuboid.junit.requireDevice", "" + required)
                .build(),
            listener);
    TestExecutionSummary summary = listener.getSummary();
    var report = new StringBuilder();
    report.append(summary.getTestsSucceededCount()).append(" passed, ");
    report.append(summary.getTestsSkippedCount()).append(" skipped\n");
    for (var failure : summary.getFailures()) {
      report.append(failure.getTestIdentifier().getDisplayName()).append(": ");
      report.append(failure.getException().getMessage()).append('\n');
    }
    return report.toString();
  }

  @Disabled(FIXTURE)
  @CuboidTest
  static class Tidy {
    static final List<Device> SEEN = new ArrayList<>();
    static Device ofClass;

    private Array2D image;

    @BeforeAll
    static void rememberDevice(Device gpu) {
      ofClass = gpu;
    }

    @BeforeEach
    void create(Device gpu) {
      image = Array2D.of(gpu, new float[6], 3, 2);
    }

    @RepeatedTest(2)
    void sharesItsDeviceWithBeforeEach(Device gpu) {
      assertSame(image.device(), gpu);
      assertNotSame(ofClass, gpu);
      SEEN.add(gpu);
    }

    @AfterEach
    void close() {
      image.close();
    }
  }

  @Disabled(FIXTURE)
  @CuboidTest
  static class OneDevice {
    static Device gpu;

    @BeforeAll
    static void rememberDevice(Device ofClass) {
      gpu = ofClass;
    }

    @Test
    void sumsAnAttachment() {
      float[] pixels = {1, 2};
      Array2D attached = gpu.attachment(Array2D.class, device -> Array2D.of(device, pixels, 2, 1));
      assertEquals(3, Ops.sum(attached));
    }
  }

  @Disabled(FIXTURE)
  static class Leaky {
    static Array2D kept;

    @Test
    @CuboidTest
    void keeps(Device gpu) {
      kept = Array2D.of(gpu, new float[6], 3, 2);
    }

    @Test
    @CuboidTest
    void drops(Device gpu) throws InterruptedException {
      Array2D.of(gpu, new float[5], 5, 1);
      while (gpu.openObjects().stream().anyMatch(object -> object.contains("5 x 1"))) {
        System.gc();
        Thread.sleep(10);
      }
    }

    @Test
    @CuboidTest
    void closes(Device gpu) {
      Array2D.of(gpu, new float[6], 3, 2).close();
    }
  }
}
