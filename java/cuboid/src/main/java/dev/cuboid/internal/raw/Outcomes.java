package dev.cuboid.internal.raw;

import dev.cuboid.jcuda.CudaException;
import dev.cuboid.jcuda.LogLevel;
import dev.cuboid.jcuda.driver.CUresult;
import java.util.Objects;
import java.util.function.IntFunction;

/** What one API does with its result codes: return them, throw them, log them. */
public final class Outcomes {
  public static final Outcomes DRIVER = new Outcomes(CUresult::stringFor);

  private final IntFunction<String> names;
  private volatile boolean exceptionsEnabled;
  private volatile LogLevel logLevel = LogLevel.LOG_ERROR;

  public Outcomes(IntFunction<String> names) {
    this.names = names;
  }

  public void setExceptionsEnabled(boolean enabled) {
    exceptionsEnabled = enabled;
  }

  public void setLogLevel(LogLevel level) {
    logLevel = Objects.requireNonNull(level, "the log level is null");
  }

  /** Returns the code, or throws it if it is a failure and exceptions are enabled. */
  public int report(String function, int code) {
    if (logLevel.compareTo(code == 0 ? LogLevel.LOG_TRACE : LogLevel.LOG_DEBUG) >= 0) {
      System.err.println(function + ": " + names.apply(code));
    }
    if (code != 0 && exceptionsEnabled) {
      throw new CudaException(names.apply(code), code);
    }
    return code;
  }
}
