package dev.cuboid.tests.reliability;

import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_UNKNOWN;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDeviceGet;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuInit;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Device;
import dev.cuboid.DriverException;
import dev.cuboid.Extent;
import dev.cuboid.Storage;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.jcuda.driver.CUcontext;
import dev.cuboid.jcuda.driver.CUdevice;
import dev.cuboid.tests.support.ChildJvm;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.PackerRun;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Fails each driver call of a job in turn, from opening the device to closing it. Either that very
 * failure is thrown, or the job's result is right because the call only released something, or
 * asked to pin memory that the job can do without. Then the job works again, and the driver holds
 * what it held before.
 */
@EmulatorOnly
class FaultInjectionTest {
  private static final Extent SMALL = new Extent(5, 4, 3);

  /** Large enough for the staging ring and the worker threads. */
  private static final Extent STAGED = new Extent(128, 64, 40);

  private static final long SETTLING_MILLIS = 10_000;

  @ParameterizedTest
  @EnumSource
  void eachCallFailsInTurn(Job job) throws Exception {
    List<String> options = List.of("-Xmx256m", "-XX:+UseSerialGC");
    System.out.print(ChildJvm.run(Sweep.class, options, job.name()).assertSucceeded());
  }

  @SuppressWarnings("ArrayRecordComponent") // Sweeps are never compared.
  record Sweep(Job job, byte[] ptx, Extent extent, Storage storage, int code) {
    public static void main(String[] arguments) {
      List<String> warnings = Fixtures.divertWarnings();
      // Held from outside, since the end of the context would free whatever had leaked into it.
      CUdevice device = new CUdevice();
      ok(cuInit(0));
      ok(cuDeviceGet(device, 0));
      ok(cuDevicePrimaryCtxRetain(new CUcontext(), device));

      Job job = Job.valueOf(arguments[0]);
      byte[] ptx = Fixtures.ptx();
      new Sweep(job, ptx, SMALL, Storage.PITCHED, CUDA_ERROR_UNKNOWN).run();
      if (job != Job.COMPILE) {
        new Sweep(job, ptx, SMALL, Storage.DENSE, CUDA_ERROR_OUT_OF_MEMORY).run();
      }
      if (job.onlyCopies()) {
        new Sweep(job, ptx, STAGED, Storage.CUDA_ARRAY, CUDA_ERROR_UNKNOWN).run();
        new Sweep(job, ptx, SMALL, Storage.PINNED_HOST, CUDA_ERROR_UNKNOWN).run();
      }

      ok(cuDevicePrimaryCtxRelease(device));
      assertEquals(0, Emulator.resources().contexts(), "a retain of the context has leaked");
      assertTrue(warnings.stream().allMatch(it -> it.startsWith("Freeing")), warnings::toString);
      PackerRun.assertPackerUsedIfActive();
    }

    private void run() {
      Emulator.Resources before = Emulator.resources();
      Map<String, Integer> thrownBy = new TreeMap<>();
      int calls = 0;
      for (boolean reached = true; reached; calls++) {
        String context = "%s, failing call %d".formatted(this, calls + 1);
        Emulator.failCall(calls + 1, code);
        try {
          runJob();
        } catch (RuntimeException failure) {
          thrownBy.merge(injectedIn(failure, context).call(), 1, Integer::sum);
        } catch (AssertionError wrong) {
          throw new AssertionError(context, wrong);
        }
        reached = !Emulator.cancelFailure();
        runJob();
        awaitResources(before, context);
      }
      int thrown = thrownBy.values().stream().mapToInt(count -> count).sum();
      System.out.printf("%s: %d of %d calls threw: %s%n", this, thrown, calls, thrownBy);
      assertTrue(thrown > calls / 3, "most failures were swallowed");
    }

    private void runJob() {
      try (Device gpu = Device.open()) {
        job.run(new Job.Input(gpu, gpu.load(ptx), extent, storage, 7));
      }
    }

    private DriverException injectedIn(Throwable failure, String context) {
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        if (cause instanceof DriverException found && found.code() == code) {
          return found;
        }
      }
      throw new AssertionError(context + " gave another error", failure);
    }

    /** What is closed behind asynchronous work is freed a moment later, by that work's thread. */
    private static void awaitResources(Emulator.Resources expected, String context) {
      for (long i = 0; i < SETTLING_MILLIS && !Emulator.resources().equals(expected); i++) {
        LockSupport.parkNanos(1_000_000);
      }
      assertEquals(expected, Emulator.resources(), context);
    }

    @Override
    public String toString() {
      return "%s of %s in %s, code %d".formatted(job, extent, storage, code);
    }
  }
}
