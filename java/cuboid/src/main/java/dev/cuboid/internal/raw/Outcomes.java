package dev.cuboid.internal.raw;

import dev.cuboid.internal.RawFailures;
import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.nvrtc.TooNewCode;
import dev.cuboid.jcuda.CudaException;
import dev.cuboid.jcuda.LogLevel;
import dev.cuboid.jcuda.driver.CUresult;
import java.util.Objects;
import java.util.function.IntFunction;

/** What one API does with its result codes: return them, throw them, log them. */
public final class Outcomes {
  public static final Outcomes DRIVER = new Outcomes(CUresult::stringFor, Outcomes::driverWords);

  private final IntFunction<String> names;
  private final IntFunction<String> explanations;
  private volatile boolean exceptionsEnabled;
  private volatile LogLevel logLevel = LogLevel.LOG_ERROR;

  public Outcomes(IntFunction<String> names) {
    this(names, names);
  }

  public Outcomes(IntFunction<String> names, IntFunction<String> explanations) {
    this.names = names;
    this.explanations = explanations;
  }

  /** What the driver says about one of its codes. It may describe this thread's latest failure. */
  public static String driverWords(int code) {
    try (Scratch scratch = Scratch.open()) {
      long text = scratch.allocate(Long.BYTES);
      boolean known = Cu.cuGetErrorString(code, text) == 0 && scratch.getLong(text) != 0;
      String words = known ? Scratch.readString(scratch.getLong(text)) : CUresult.stringFor(code);
      String advice = TooNewCode.advice(code);
      return advice.isEmpty() ? words : words + ". " + advice;
    }
  }

  public void setExceptionsEnabled(boolean enabled) {
    exceptionsEnabled = enabled;
  }

  public boolean areExceptionsEnabled() {
    return exceptionsEnabled;
  }

  public void setLogLevel(LogLevel level) {
    logLevel = Objects.requireNonNull(level, "the log level is null");
  }

  /** Returns the code, or throws it if it is a failure and exceptions are enabled. */
  public int report(String function, int code) {
    if (logLevel.compareTo(code == 0 ? LogLevel.LOG_TRACE : LogLevel.LOG_DEBUG) >= 0) {
      System.err.println(function + ": " + names.apply(code));
    }
    if (code != 0) {
      RawFailures.note(code);
    }
    if (code != 0 && exceptionsEnabled) {
      // Programs written for JCuda compare the message with the name, so the rest is in the cause.
      CudaException failure = new CudaException(names.apply(code), code);
      failure.initCause(new CudaException(function + ": " + explanations.apply(code), code));
      throw failure;
    }
    TooNewCode.warnOnce(code);
    return code;
  }
}
