package dev.cuboid.internal.raw;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Copies objects of one class to and from their C layout. Null stands for zeros, or for NULL. */
public abstract class Codec<T> {
  final int size;
  private final int alignment;

  Codec(int size, int alignment) {
    this.size = size;
    this.alignment = alignment;
  }

  abstract T create();

  /** Writes into zeroed scratch memory. */
  abstract void write(Call call, long address, T value);

  abstract void read(Call call, long address, T value);

  /** Stages one object, and returns its address. */
  public final long pass(Call call, @Nullable T value, Access access) {
    if (value == null) {
      return 0;
    }
    long address = call.scratch().allocate(size, alignment);
    if (access != Access.OUT) {
      write(call, address, value);
    }
    if (access == Access.OUT) {
      call.onSuccess(() -> read(call, address, value));
    } else if (access == Access.IN_OUT) {
      call.afterwards(() -> read(call, address, value));
    }
    return address;
  }

  /** Stages the first elements of an array. Null elements of an output are created. */
  public final long passAll(
      Call call, T @Nullable [] values, long count, Access access, String argument) {
    if (values == null) {
      return 0;
    }
    ArrayArguments.checkLength(call, values.length, count, argument);
    long address = call.scratch().allocate(count * size, alignment);
    if (access == Access.OUT) {
      call.onSuccess(() -> readAll(call, address, count, values));
      return address;
    }
    for (int i = 0; i < count; i++) {
      if (values[i] == null) {
        throw new NullPointerException(call.describe(argument + "[" + i + "]", "is null"));
      }
      write(call, address + (long) i * size, values[i]);
    }
    return address;
  }

  private void readAll(Call call, long address, long count, T[] values) {
    for (int i = 0; i < count; i++) {
      if (values[i] == null) {
        values[i] = create();
      }
      read(call, address + (long) i * size, values[i]);
    }
  }

  /** Writes a field that is stored by value. */
  final void put(Call call, long address, @Nullable T value) {
    if (value != null) {
      write(call, address, value);
    }
  }

  /** Reads a field that is stored by value, and returns what the Java field should hold. */
  T get(Call call, long address, @Nullable T present) {
    T value = present == null ? create() : present;
    read(call, address, value);
    return value;
  }

  /** Stages the array that a field points at. */
  final long putAll(Call call, T @Nullable [] values, long count, String field) {
    ArrayArguments.checkLength(call, values == null ? 0 : values.length, count, field);
    return count == 0 ? 0 : passAll(call, values, count, Access.IN, field);
  }

  /** Reads the array that the pointer in {@code slot} leads to, unless that is our own copy. */
  final T[] getAll(
      Call call, long slot, long count, T @Nullable [] present, IntFunction<T[]> make) {
    long address = call.scratch().getLong(slot);
    if (present != null && call.scratch().contains(address)) {
      return present;
    }
    T[] values = make.apply(address == 0 ? 0 : Math.toIntExact(count));
    if (values.length > 0) {
      call.scratch().include(address, Math.multiplyExact(values.length, size));
      readAll(call, address, values.length, values);
    }
    return values;
  }

  /** Like {@link #getAll}, for a Java field with room for one element. */
  final @Nullable T getFirst(Call call, long slot, long count) {
    long address = call.scratch().getLong(slot);
    if (address == 0 || count == 0) {
      return null;
    }
    call.scratch().include(address, size);
    return get(call, address, null);
  }
}
