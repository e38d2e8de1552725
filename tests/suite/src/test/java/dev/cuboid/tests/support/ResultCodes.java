package dev.cuboid.tests.support;

import static dev.cuboid.jcuda.driver.CUresult.CUDA_SUCCESS;
import static dev.cuboid.jcuda.driver.JCudaDriver.setExceptionsEnabled;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.cuboid.jcuda.CudaException;
import dev.cuboid.jcuda.driver.CUresult;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.DynamicTest;

/** Assertions about the driver's result codes. */
public final class ResultCodes {
  private ResultCodes() {}

  public static void ok(int code) {
    assertCode(CUDA_SUCCESS, code);
  }

  public static void assertCode(int expected, int actual) {
    assertEquals(CUresult.stringFor(expected), CUresult.stringFor(actual));
  }

  /** One row of a table of calls and their results. */
  public static DynamicTest gives(int expected, String what, IntSupplier call) {
    return dynamicTest(
        what,
        () ->
            assertEquals(CUresult.stringFor(expected), CUresult.stringFor(call.getAsInt()), what));
  }

  /** Asserts that a call throws with this code, and with each of the phrases in its cause. */
  public static void assertFails(int expected, IntSupplier call, String... phrases) {
    setExceptionsEnabled(true);
    try {
      CudaException failure = assertThrows(CudaException.class, call::getAsInt);
      String message = String.valueOf(failure.getCause());
      assertEquals(expected, failure.getCode(), message);
      for (String phrase : phrases) {
        assertTrue(message.contains(phrase), () -> "no \"" + phrase + "\" in: " + message);
      }
    } finally {
      setExceptionsEnabled(false);
    }
  }
}
