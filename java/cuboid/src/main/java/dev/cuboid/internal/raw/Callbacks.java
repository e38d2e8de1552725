package dev.cuboid.internal.raw;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cuboid.internal.natives.NativeMemory;
import dev.cuboid.internal.natives.Upcalls;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.NativePointerObject;
import dev.cuboid.jcuda.driver.CUasyncCallback;
import dev.cuboid.jcuda.driver.CUasyncCallbackHandle;
import dev.cuboid.jcuda.driver.CUasyncNotificationInfo;
import dev.cuboid.jcuda.driver.CUhostFn;
import dev.cuboid.jcuda.driver.CUlogsCallback;
import dev.cuboid.jcuda.driver.CUlogsCallbackHandle;
import dev.cuboid.jcuda.driver.CUoccupancyB2DSize;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.jcuda.driver.CUstreamCallback;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Registers Java callbacks for as long as the driver may call them. */
@SuppressWarnings("overloads") // Generated code picks them by declared type, never with a lambda.
public final class Callbacks {
  /** The ids of callbacks that stay until unregistered, by the driver's handle. */
  private static final Map<Long, Long> SUBSCRIBED = new ConcurrentHashMap<>();

  private Callbacks() {}

  public static long address(@Nullable CUhostFn function) {
    return function == null ? 0 : Upcalls.trampoline(Upcalls.Kind.HOST_FUNCTION);
  }

  public static long address(CUstreamCallback callback) {
    return Upcalls.trampoline(Upcalls.Kind.STREAM_CALLBACK);
  }

  public static long address(CUasyncCallback callback) {
    return Upcalls.trampoline(Upcalls.Kind.ASYNC_NOTIFICATION);
  }

  public static long address(CUlogsCallback callback) {
    return Upcalls.trampoline(Upcalls.Kind.LOG_MESSAGE);
  }

  /** The user data of a function put in a stream, which a capture turns into a graph's node. */
  public static long queued(
      Call call, @Nullable Object userData, CUhostFn function, @Nullable CUstream stream) {
    return GraphOwner.isCaptured(call, stream)
        ? HostNodes.register(call, userData, function)
        : once(call, userData, function);
  }

  /** The user data of a function that runs once. */
  public static long once(Call call, @Nullable Object userData, CUhostFn function) {
    return once(call, new HostFunction(function, userData));
  }

  public static long once(
      Call call, @Nullable Object userData, CUstreamCallback callback, @Nullable CUstream stream) {
    CUstream reported = stream == null ? new CUstream() : stream;
    return once(
        call,
        (handle, status, unused) -> {
          callback.call(reported, (int) status, userData);
          return 0;
        });
  }

  private static long once(Call call, Upcalls.Handler handler) {
    long id = Upcalls.registerOnce(handler);
    call.onFailure(() -> Upcalls.unregister(id));
    return id;
  }

  /** The function of an occupancy query. What it throws is rethrown when the query returns. */
  public static long duringCall(Call call, @Nullable CUoccupancyB2DSize function) {
    if (function == null) {
      return 0;
    }
    List<RuntimeException> thrown = new ArrayList<>();
    Upcalls.setThreadHandler(
        (blockSize, second, third) -> {
          try {
            return thrown.isEmpty() ? function.call((int) blockSize) : 0;
          } catch (RuntimeException exception) {
            thrown.add(exception);
            return 0;
          }
        });
    call.onFailure(() -> Upcalls.setThreadHandler(null));
    call.afterwards(
        () -> {
          Upcalls.setThreadHandler(null);
          if (!thrown.isEmpty()) {
            throw thrown.get(0);
          }
        });
    return Upcalls.trampoline(Upcalls.Kind.BLOCK_SIZE_TO_SHARED_MEMORY);
  }

  public static long untilUnregistered(
      Call call,
      @Nullable Object userData,
      CUasyncCallback callback,
      CUasyncCallbackHandle result) {
    return subscribe(
        call,
        result,
        (address, handle, unused) -> {
          try (Call reading = Call.open("CUasyncCallback")) {
            Codec<CUasyncNotificationInfo> codec = new Codecs.OfCUasyncNotificationInfo();
            reading.scratch().include(address, codec.size);
            CUasyncNotificationInfo info = codec.get(reading, address, null);
            callback.call(info, userData, Interop.wrap(new CUasyncCallbackHandle(), handle));
            return 0;
          }
        });
  }

  public static long untilUnregistered(
      Call call, @Nullable Object userData, CUlogsCallback callback, CUlogsCallbackHandle result) {
    return subscribe(
        call,
        result,
        (level, message, length) -> {
          String text = UTF_8.decode(NativeMemory.wrap(message, (int) length)).toString();
          callback.call(userData, (int) level, text);
          return 0;
        });
  }

  private static long subscribe(Call call, NativePointerObject handle, Upcalls.Handler handler) {
    long id = Upcalls.register(handler);
    call.onFailure(() -> Upcalls.unregister(id));
    // Queued from within a step, so that it follows the step that writes the handle.
    call.onSuccess(() -> call.afterwards(() -> SUBSCRIBED.put(Pointers.address(handle), id)));
    return id;
  }

  /** The handle passed to a call that unregisters. */
  public static long unregistered(Call call, NativePointerObject handle) {
    long value = Pointers.address(handle);
    Long id = SUBSCRIBED.get(value);
    if (id != null) {
      call.onSuccess(
          () -> {
            SUBSCRIBED.remove(value, id);
            Upcalls.unregister(id);
          });
    }
    return value;
  }
}
