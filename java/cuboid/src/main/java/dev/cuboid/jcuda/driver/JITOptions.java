package dev.cuboid.jcuda.driver;

import dev.cuboid.internal.pointer.CharArrays;
import dev.cuboid.internal.pointer.Descriptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Options for the driver's compiler and linker, keyed by {@link CUjit_option}. Calls write their
 * outputs, such as logs and times, back into it. A log buffer needs no separate size option.
 */
public final class JITOptions {
  private final Map<Integer, @Nullable Object> values = new LinkedHashMap<>();

  /** Creates an empty set of options. */
  public JITOptions() {}

  /** Adds an option that has no value, or is only an output. */
  public void put(int key) {
    values.put(key, null);
  }

  /** Sets an integer option. */
  public void putInt(int key, int value) {
    values.put(key, value);
  }

  /** Sets a floating-point option. */
  public void putFloat(int key, float value) {
    values.put(key, value);
  }

  /** Sets a buffer option. The array is not copied. */
  public void putBytes(int key, byte[] value) {
    values.put(key, value);
  }

  /** Removes an option. */
  public void remove(int key) {
    values.remove(key);
  }

  /** Returns the keys that are present, in the order added. */
  public int[] getKeys() {
    return values.keySet().stream().mapToInt(Integer::intValue).toArray();
  }

  /** Returns an integer option, or 0 if there is none. */
  public int getInt(int key) {
    return values.get(key) instanceof Integer value ? value : 0;
  }

  /** Returns a floating-point option, or 0 if there is none. */
  public float getFloat(int key) {
    return values.get(key) instanceof Float value ? value : 0;
  }

  /** Returns a buffer option, or null if there is none. */
  public byte @Nullable [] getBytes(int key) {
    return values.get(key) instanceof byte[] value ? value : null;
  }

  /** Returns the text in a buffer option, up to its first zero byte, or null if there is none. */
  public @Nullable String getString(int key) {
    byte[] bytes = getBytes(key);
    return bytes == null ? null : CharArrays.decode(bytes);
  }

  @Override
  public String toString() {
    return Descriptions.oneLine(this, namesAndValues());
  }

  /** Returns the options, one to a line. */
  public String toFormattedString() {
    return Descriptions.manyLines(this, namesAndValues());
  }

  private Object[] namesAndValues() {
    List<@Nullable Object> parts = new ArrayList<>();
    values.forEach(
        (key, value) -> {
          parts.add(CUjit_option.stringFor(key));
          parts.add(value instanceof byte[] ? getString(key) : value);
        });
    return parts.toArray();
  }
}
