package dev.cuboid.internal.runtime;

import static dev.cuboid.jcuda.runtime.cudaError.cudaSuccess;

/** Ends a runtime call early with an error code. It never reaches the user. */
final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int code;

  Failure(int code) {
    super(null, null, false, false);
    this.code = code;
  }

  /** Takes a driver's code too, since the runtime numbers the same failures alike. */
  static void check(int code) {
    require(code == cudaSuccess, code);
  }

  static void require(boolean condition, int otherwise) {
    if (!condition) {
      throw new Failure(otherwise);
    }
  }
}
