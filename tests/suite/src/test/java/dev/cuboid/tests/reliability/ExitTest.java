package dev.cuboid.tests.reliability;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.GpuStream;
import dev.cuboid.Program;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.tests.support.ChildJvm;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExitTest {
  private static final String LEAVING = "leaving at ";

  /** Far more than it takes, and less than a pool of threads that are not daemons would linger. */
  private static final long MOST_MILLIS = 20_000;

  @ParameterizedTest
  @ValueSource(strings = {"return", "exit"})
  void theJvmEndsWithObjectsOpenAndCopiesRunning(String way) throws Exception {
    String output = ChildJvm.run(ExitTest.class, List.of(), way).assertSucceeded();
    long left = Long.parseLong(output.replaceFirst("(?s).*" + LEAVING + "([0-9]+).*", "$1"));
    assertTrue(System.currentTimeMillis() - left < MOST_MILLIS, output);
  }

  public static void main(String[] arguments) throws InterruptedException {
    Device gpu = Device.open();
    Program program = gpu.load(Fixtures.ptx());
    Extent large = new Extent(128, 128, 64);
    CountDownLatch busy = new CountDownLatch(Job.values().length);
    for (Job job : Job.values()) {
      Extent extent = job.onlyCopies() ? large : new Extent(9, 9, 9);
      var input = new Job.Input(gpu, program, extent, Storage.PITCHED, 0);
      Thread thread =
          new Thread(
              () -> {
                while (true) {
                  job.run(input);
                  busy.countDown();
                }
              });
      thread.setDaemon(true);
      thread.start();
    }
    busy.await();
    GpuStream stream = gpu.newStream();
    var unused =
        Volume3D.builder(gpu, large).build().on(stream).uploadAsync(Fixtures.poison(large));
    System.out.println(LEAVING + System.currentTimeMillis());
    if (arguments[0].equals("exit")) {
      System.exit(0);
    }
  }
}
