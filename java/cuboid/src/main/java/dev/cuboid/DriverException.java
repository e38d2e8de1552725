package dev.cuboid;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.Scratch;
import java.util.function.LongUnaryOperator;

/** A call to the CUDA driver failed. */
public final class DriverException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The {@code CUresult}. */
  private final int code;

  /** Its name. */
  private final String codeName;

  /** The driver function. */
  private final String call;

  /** {@code advice} is empty, or whole sentences. */
  DriverException(String call, int code, String advice) {
    this(call, code, text(out -> Cu.cuGetErrorName(code, out), "CUDA_ERROR_" + code), advice);
  }

  private DriverException(String call, int code, String codeName, String advice) {
    super(
        "%s failed with %s (%d): %s%s"
            .formatted(
                call,
                codeName,
                code,
                text(out -> Cu.cuGetErrorString(code, out), "unknown to this driver"),
                advice.isEmpty() ? "" : ". " + advice));
    this.code = code;
    this.codeName = codeName;
    this.call = call;
  }

  /** For calls that involve no context. */
  static void check(String call, int code) {
    if (code != CuConst.CUDA_SUCCESS) {
      throw new DriverException(call, code, "");
    }
  }

  private static String text(LongUnaryOperator lookUp, String fallback) {
    try (Scratch scratch = Scratch.open()) {
      long out = scratch.allocate(Long.BYTES);
      boolean found = lookUp.applyAsLong(out) == CuConst.CUDA_SUCCESS && scratch.getLong(out) != 0;
      return found ? Scratch.readString(scratch.getLong(out)) : fallback;
    }
  }

  /** Returns the driver's result code, such as 2. */
  public int code() {
    return code;
  }

  /** Returns the code's name, such as {@code CUDA_ERROR_OUT_OF_MEMORY}. */
  public String codeName() {
    return codeName;
  }

  /** Returns the driver function that failed, such as {@code cuMemAllocPitch}. */
  public String call() {
    return call;
  }
}
