package dev.cuboid.internal.raw;

import static dev.cuboid.internal.natives.CuConst.CU_JIT_ERROR_LOG_BUFFER;
import static dev.cuboid.internal.natives.CuConst.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
import static dev.cuboid.internal.natives.CuConst.CU_JIT_INFO_LOG_BUFFER;
import static dev.cuboid.internal.natives.CuConst.CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES;
import static dev.cuboid.internal.natives.CuConst.CU_JIT_THREADS_PER_BLOCK;
import static dev.cuboid.internal.natives.CuConst.CU_JIT_WALL_TIME;

import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.pointer.PointerTable;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUjit_option;
import dev.cuboid.jcuda.driver.JITOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options of the driver's compiler and linker, laid out as two parallel arrays. */
public final class JitArguments {
  /** Each log buffer's option, and the option that gives its size. */
  private static final Map<Integer, Integer> LOG_SIZES =
      Map.of(
          CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
          CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);

  final int count;
  final long keys;
  final long values;
  private final List<Runnable> readers = new ArrayList<>();

  /** Stages the options in the call's scratch. */
  JitArguments(Call call, @Nullable JITOptions given) {
    JITOptions options = given == null ? new JITOptions() : given;
    Map<Integer, Long> slots = new LinkedHashMap<>();
    for (int key : options.getKeys()) {
      slots.put(key, stage(call, options, key));
    }
    LOG_SIZES.forEach((log, size) -> fitSize(call, slots, options.getBytes(log), log, size));
    Scratch scratch = call.scratch();
    count = slots.size();
    keys = scratch.allocate((long) count * Integer.BYTES);
    values = scratch.allocate((long) count * Long.BYTES);
    long index = 0;
    for (Map.Entry<Integer, Long> entry : slots.entrySet()) {
      int key = entry.getKey();
      long slot = values + index * Long.BYTES;
      scratch.putInt(keys + index++ * Integer.BYTES, key);
      scratch.putLong(slot, entry.getValue());
      if (key == CU_JIT_WALL_TIME) {
        readers.add(() -> options.putFloat(key, scratch.getFloat(slot)));
      } else if (key == CU_JIT_THREADS_PER_BLOCK
          || (LOG_SIZES.containsValue(key) && options.getInt(key) != 0)) {
        readers.add(() -> options.putInt(key, scratch.getInt(slot)));
      }
    }
  }

  private long stage(Call call, JITOptions options, int key) {
    byte[] bytes = options.getBytes(key);
    if (bytes != null) {
      long staged = call.scratch().bytes(bytes);
      readers.add(() -> call.scratch().buffer(staged, bytes.length).get(bytes));
      return staged;
    }
    if (LOG_SIZES.containsKey(key)) {
      throw call.refusal(CUjit_option.stringFor(key), "needs a byte[], set with putBytes");
    }
    return Integer.toUnsignedLong(
        options.getInt(key) | Float.floatToRawIntBits(options.getFloat(key)));
  }

  private static void fitSize(
      Call call, Map<Integer, Long> slots, byte @Nullable [] log, int logKey, int sizeKey) {
    if (log != null) {
      long size = slots.computeIfAbsent(sizeKey, key -> (long) log.length);
      ArrayArguments.checkLength(call, log.length, size, CUjit_option.stringFor(logKey));
    }
  }

  /** Copies the outputs so far into the options. */
  void readBack() {
    readers.forEach(Runnable::run);
  }

  /** Option values given as in C, for use during the call. */
  public static long table(Call call, @Nullable Pointer values, int @Nullable [] keys, int count) {
    checkLogs(call, values, keys, count);
    return PointerTables.stage(
        call,
        values,
        count,
        "optionValues",
        (element, index) -> {
          Target target = Pointers.target(element);
          return PointerArguments.bytes(
              call, target, target.remaining(), Access.IN_OUT, "optionValues");
        });
  }

  /** Option values given as in C, which the driver may use when it compiles later. */
  public static long kept(Call call, @Nullable Pointer values, int @Nullable [] keys, int count) {
    checkLogs(call, values, keys, count);
    return PointerTables.kept(call, values, count, "jitOptionsValues");
  }

  private static void checkLogs(
      Call call, @Nullable Pointer values, int @Nullable [] keys, int count) {
    Target table = Pointers.target(values);
    if (keys == null || !(table.memory() instanceof PointerTable)) {
      return;
    }
    ArrayArguments.checkLength(call, keys.length, count, "options");
    call.check(table, (long) count * Long.BYTES, Access.IN, "optionValues");
    Map<Integer, Target> targets = new HashMap<>();
    for (int i = 0; i < count; i++) {
      targets.put(keys[i], Pointers.target(PointerTables.element(call, table, i)));
    }
    LOG_SIZES.forEach(
        (logKey, sizeKey) -> {
          Target size = targets.getOrDefault(sizeKey, Target.NULL);
          if (size.memory() != null) {
            throw call.refusal(
                CUjit_option.stringFor(sizeKey),
                "is passed by value; JITOptions does that for you");
          }
          Target log = targets.getOrDefault(logKey, Target.NULL);
          call.check(log, size.address(), Access.OUT, CUjit_option.stringFor(logKey));
        });
  }
}
