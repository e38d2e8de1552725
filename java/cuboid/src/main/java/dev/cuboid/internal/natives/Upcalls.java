package dev.cuboid.internal.natives;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Lets the driver call Java. It gets a native trampoline as the function, and the id of a
 * registered handler as the user data.
 */
public final class Upcalls {
  /** The callback types, in the order of the trampolines in {@code callbacks.rs}. */
  public enum Kind {
    HOST_FUNCTION,
    STREAM_CALLBACK,
    BLOCK_SIZE_TO_SHARED_MEMORY,
    ASYNC_NOTIFICATION,
    LOG_MESSAGE
  }

  /** Receives a callback's arguments, apart from the user data, in their C order. */
  public interface Handler {
    long handle(long first, long second, long third);
  }

  /** The id that callbacks without user data arrive with. They run on the calling thread. */
  private static final long ON_THIS_THREAD = 0;

  private static final AtomicLong LAST_ID = new AtomicLong(ON_THIS_THREAD);
  private static final Map<Long, Handler> HANDLERS = new ConcurrentHashMap<>();
  private static final ThreadLocal<Handler> THREAD_HANDLER = new ThreadLocal<>();

  private Upcalls() {}

  /** The address of the C function for callbacks of this type. */
  @SuppressWarnings("EnumOrdinal") // The order is the contract with the native side.
  public static long trampoline(Kind kind) {
    return trampolineAddress(kind.ordinal());
  }

  /** Returns the id to pass as user data. */
  public static long register(Handler handler) {
    long id = LAST_ID.incrementAndGet();
    HANDLERS.put(id, handler);
    return id;
  }

  /** Registers a handler that unregisters itself when it runs. */
  public static long registerOnce(Handler handler) {
    long id = LAST_ID.incrementAndGet();
    HANDLERS.put(
        id,
        (first, second, third) -> {
          unregister(id);
          return handler.handle(first, second, third);
        });
    return id;
  }

  public static void unregister(long id) {
    HANDLERS.remove(id);
  }

  public static @Nullable Handler handler(long id) {
    return HANDLERS.get(id);
  }

  /** Sets, or with null clears, the handler for callbacks that have no user data. */
  public static void setThreadHandler(@Nullable Handler handler) {
    if (handler == null) {
      THREAD_HANDLER.remove();
    } else {
      THREAD_HANDLER.set(handler);
    }
  }

  @SuppressWarnings("UnusedMethod") // The trampolines call it.
  private static long dispatch(long id, long first, long second, long third) {
    try {
      Handler handler = id == ON_THIS_THREAD ? THREAD_HANDLER.get() : HANDLERS.get(id);
      return Objects.requireNonNull(handler, "no such callback").handle(first, second, third);
    } catch (Throwable thrown) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
      return 0;
    }
  }

  private static native long trampolineAddress(int kind);
}
