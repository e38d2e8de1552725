package dev.cuboid.internal.runtime;

import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorNotReady;
import static dev.cuboid.jcuda.runtime.cudaError.cudaSuccess;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.Outcomes;
import dev.cuboid.jcuda.runtime.cudaError;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** What surrounds every runtime call: initialisation, the context, and the thread's last error. */
public final class RuntimeCalls {
  public static final Outcomes OUTCOMES =
      new Outcomes(cudaError::stringFor, ErrorTexts::description);

  private static final ThreadLocal<Integer> LAST_ERROR = ThreadLocal.withInitial(() -> cudaSuccess);

  private RuntimeCalls() {}

  public static int inContext(String function, ToIntFunction<Call> body) {
    return run(function, Contexts::bind, body);
  }

  /** For a call that must not create a context, which takes long and holds device memory. */
  public static int withoutContext(String function, ToIntFunction<Call> body) {
    return run(function, call -> Failure.check(Cu.cuInit(0)), body);
  }

  private static int run(String function, Consumer<Call> preparation, ToIntFunction<Call> body) {
    int code;
    try (Call call = Call.open(function)) {
      preparation.accept(call);
      code = call.finish(body.applyAsInt(call));
    } catch (Failure failure) {
      code = failure.code;
    }
    if (code != cudaSuccess && code != cudaErrorNotReady) {
      LAST_ERROR.set(code);
    }
    return OUTCOMES.report(function, code);
  }

  public static int takeLastError() {
    int code = LAST_ERROR.get();
    LAST_ERROR.remove();
    return OUTCOMES.report("cudaGetLastError", code);
  }

  public static int peekAtLastError() {
    return OUTCOMES.report("cudaPeekAtLastError", LAST_ERROR.get());
  }

  public static UnsupportedOperationException unsupported(String function, String replacement) {
    return new UnsupportedOperationException(
        ("%s needs device code that nvcc linked into the program, which Java cannot have. Load a"
                + " module and use JCudaDriver.%s.")
            .formatted(function, replacement));
  }
}
