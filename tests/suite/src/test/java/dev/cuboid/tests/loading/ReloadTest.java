package dev.cuboid.tests.loading;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuLaunchHostFunc;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.CurrentContext;
import dev.cuboid.Device;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.tests.support.ChildJvm;
import dev.cuboid.tests.support.Floats;
import dev.cuboid.tests.support.NeedsJava22;
import java.lang.ref.WeakReference;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * A library that {@code cuboid.library} names stays in memory when its class loader is collected,
 * as when a server redeploys a program, and the next class loader gets the same one. This needs a
 * newer Java than 17, which does not collect the first class loader.
 */
@EnabledOnOs(OS.LINUX)
@NeedsJava22
class ReloadTest {
  private static final List<String> REPORT = List.of("the copies are right", "called back");

  /** They come ten a second, and Cuboid's idle threads take five seconds to end. */
  private static final int MOST_COLLECTIONS = 300;

  @Test
  void aNamedLibraryServesOneClassLoaderAfterAnother(@TempDir Path folder) throws Exception {
    Path library = folder.resolve(LoaderTest.LIBRARY);
    Files.write(library, LoaderTest.bundled(LoaderTest.LIBRARY));
    // The JDK's own caches refer softly to a program's classes.
    String noSoftReferences = "-XX:SoftRefLRUPolicyMSPerMB=0";
    List<String> options =
        List.of("-Dcuboid.library=" + library, "-Dcuboid.transfer.threads=2", noSoftReferences);
    String output = ChildJvm.run(Redeployment.class, options).assertSucceeded();
    for (String line : REPORT) {
      assertEquals(2, output.lines().filter(line::equals).count(), output);
    }
  }

  static final class Redeployment {
    public static void main(String[] arguments) throws Exception {
      WeakReference<ClassLoader> first = deploy();
      for (int i = 0; !first.refersTo(null); i++) {
        assertTrue(i < MOST_COLLECTIONS, "the first class loader is never collected");
        Program.collect();
      }
      deploy();
    }

    /** Runs the program on a thread that ends, so that no thread-local keeps its classes. */
    private static WeakReference<ClassLoader> deploy() throws Exception {
      try (URLClassLoader loader = LoaderTest.newClassLoader()) {
        Class<?> type = loader.loadClass(Program.class.getName());
        var run = new FutureTask<>((Runnable) type.getConstructor().newInstance(), true);
        Thread thread = new Thread(run);
        thread.start();
        thread.join();
        run.get();
        return new WeakReference<>(loader);
      }
    }
  }

  /** Makes native code call every Java method that it knows: for data, workers and callbacks. */
  public static final class Program implements Runnable {
    private static final int SIDE = 500;

    static void collect() {
      System.gc();
      LockSupport.parkNanos(100_000_000);
    }

    @Override
    public void run() {
      // The JVM gives a library up some time after its class loader, on a thread of its own.
      for (int i = 0; i < MOST_COLLECTIONS && !Device.isAvailable(); i++) {
        collect();
      }
      float[] ramp = Floats.ramp(SIDE * SIDE);
      FloatBuffer direct =
          ByteBuffer.allocateDirect(4 * ramp.length).order(ByteOrder.nativeOrder()).asFloatBuffer();
      try (Device gpu = Device.open();
          Array2D image = Array2D.zeros(gpu, SIDE, SIDE);
          CurrentContext current = gpu.makeCurrent()) {
        image.upload(direct.put(0, ramp));
        if (Arrays.equals(ramp, image.toFloatArray())) {
          System.out.println("the copies are right");
        }
        cuLaunchHostFunc(new CUstream(), System.out::println, "called back");
        cuCtxSynchronize();
      }
    }
  }
}
