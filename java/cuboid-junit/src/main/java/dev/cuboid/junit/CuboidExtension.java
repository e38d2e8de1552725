package dev.cuboid.junit;

import static org.junit.jupiter.api.extension.ConditionEvaluationResult.disabled;
import static org.junit.jupiter.api.extension.ConditionEvaluationResult.enabled;

import dev.cuboid.Device;
import dev.cuboid.DriverException;
import dev.cuboid.internal.LeakWatch;
import dev.cuboid.internal.RawFailures;
import dev.cuboid.internal.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/** Does what {@link CuboidTest} promises. JUnit closes whatever is left in a store. */
final class CuboidExtension
    implements ExecutionCondition,
        BeforeEachCallback,
        AfterEachCallback,
        ParameterResolver,
        TestExecutionExceptionHandler {

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    String required = context.getConfigurationParameter(Settings.REQUIRE_DEVICE).orElse("false");
    if (Settings.parseFlag(Settings.REQUIRE_DEVICE, required)) {
      return enabled("a device is required");
    }
    try {
      return Device.count() > 0 ? enabled("there is a device") : disabled("the driver has no GPU");
    } catch (UnsatisfiedLinkError | DriverException unavailable) {
      return disabled(unavailable.getMessage());
    }
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    KernelFault earlier = latestFault(context);
    if (earlier != null && KernelFault.find().isPresent()) {
      throw earlier.stillThere();
    }
    keepContextAlive(context);
    device(context);
    store(context).put(LeakWatch.class, LeakWatch.start());
  }

  /**
   * Creating a context takes a GPU a good part of a second, so one device outlives each test. It is
   * replaced every time, as a test may have reset the context.
   */
  private static void keepContextAlive(ExtensionContext context) {
    Store run = store(context.getRoot());
    try (Device previous = run.remove(Device.class, Device.class)) {
      run.put(Device.class, Device.open());
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    LeakWatch watch = store(context).remove(LeakWatch.class, LeakWatch.class);
    if (watch == null) {
      return;
    }
    String test =
        context.getRequiredTestClass().getSimpleName()
            + "."
            + context.getRequiredTestMethod().getName();
    int lastRawFailure = RawFailures.takeLast();
    KernelFault fault = KernelFault.find().map(it -> new KernelFault(test, it)).orElse(null);
    // Before the watch ends, because programs are closed with their device.
    device(context).close();
    List<String> leaks = watch.stop();
    if (fault != null) {
      store(context.getRoot()).put(KernelFault.class, fault);
      KernelFault.resetContext();
      if (!fault.wasThrown() && lastRawFailure != fault.fault().code()) {
        throw fault.unnoticed();
      }
    }
    if (!leaks.isEmpty()) {
      String hint =
          Settings.trackAllocations()
              ? ""
              : "\n-D" + Settings.TRACK_ALLOCATIONS + "=true shows where each was created.";
      throw new AssertionError("The test did not close:\n" + String.join("\n", leaks) + hint);
    }
  }

  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    KernelFault earlier = latestFault(context);
    throw earlier == null ? failure : earlier.explain(failure);
  }

  private static @Nullable KernelFault latestFault(ExtensionContext context) {
    return store(context.getRoot()).get(KernelFault.class, KernelFault.class);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Device.class;
  }

  @Override
  public Device resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return device(context);
  }

  private static Device device(ExtensionContext context) {
    Device device = store(context).get(Device.class, Device.class);
    if (device == null) {
      device = Device.open();
      store(context).put(Device.class, device);
    }
    return device;
  }

  /** A store of this test or class alone, which does not show what its parents hold. */
  private static Store store(ExtensionContext context) {
    return context.getStore(Namespace.create(CuboidExtension.class, context.getUniqueId()));
  }
}
