package dev.cuboid.jcuda;

import org.jspecify.annotations.Nullable;

/** A failed call of the raw layer, thrown in place of its result code when that is enabled. */
public class CudaException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int NO_CODE = -1;

  private final int code;

  /** Creates an exception without a result code. */
  public CudaException(@Nullable String message) {
    this(message, NO_CODE);
  }

  /** Creates an exception without a result code. */
  public CudaException(@Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = NO_CODE;
  }

  /** Creates an exception for a call that returned {@code code}. */
  public CudaException(@Nullable String message, int code) {
    super(message);
    this.code = code;
  }

  /** Returns what the call returned, in the codes of its own API, or -1 if no call failed. */
  public int getCode() {
    return code;
  }
}
