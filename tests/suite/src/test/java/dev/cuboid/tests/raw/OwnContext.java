package dev.cuboid.tests.raw;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxCreate;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxDestroy;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuInit;
import static dev.cuboid.tests.raw.Raw.device0;
import static dev.cuboid.tests.raw.Raw.ok;

import dev.cuboid.jcuda.driver.CUcontext;
import dev.cuboid.jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives each test class a context of its own, whose end frees whatever the tests allocated. */
final class OwnContext implements BeforeAllCallback, AfterAllCallback {
  private final CUcontext context = new CUcontext();

  @Override
  public void beforeAll(ExtensionContext test) {
    JCudaDriver.setExceptionsEnabled(false);
    ok(cuInit(0));
    ok(cuCtxCreate(context, 0, device0()));
  }

  @Override
  public void afterAll(ExtensionContext test) {
    ok(cuCtxDestroy(context));
  }
}
