package dev.cuboid.internal.launch;

import dev.cuboid.internal.launch.RecordLayout.Component;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.signature.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lays numbers, records and arrays out as C does. What does not fit the room given is counted but
 * not written, so the caller can report its size.
 */
public abstract class ValueWriter {
  protected final Scratch scratch;

  private long start;
  private int room;
  private long end;
  private List<Field> expected = List.of();
  private int fieldsWritten;

  protected ValueWriter(Scratch scratch) {
    this.scratch = scratch;
  }

  /** Writes a struct's pointer, view or image. */
  protected abstract void writeObject(Object value, Field field, long address);

  /** The field that a boxed primitive is, or null for anything else. */
  public static @Nullable Field scalarOf(@Nullable Object value) {
    if (value instanceof Integer) {
      return Field.INT;
    } else if (value instanceof Float) {
      return Field.FLOAT;
    } else if (value instanceof Long) {
      return Field.LONG;
    } else if (value instanceof Double) {
      return Field.DOUBLE;
    } else if (value instanceof Short || value instanceof Character) {
      return Field.SHORT;
    }
    return value instanceof Byte || value instanceof Boolean ? Field.BYTE : null;
  }

  public static boolean isStruct(Object value) {
    return value instanceof Record || value.getClass().isArray();
  }

  /** The alignment of a record or an array. */
  public static int alignmentOf(Object struct) {
    return RecordLayout.alignmentOf(struct.getClass(), List.of());
  }

  /** The size of a record or an array. */
  public static int sizeOf(Object struct) {
    try (Scratch unused = Scratch.open()) {
      long size = new PlainValueWriter(unused).writeStruct(struct, 0, 0, List.of());
      if (size > Integer.MAX_VALUE) {
        throw new IllegalArgumentException("a value of " + size + " bytes is over 2 GiB");
      }
      return (int) size;
    }
  }

  /** Writes a boxed primitive, whose field is given. */
  public final void writeScalar(Object value, Field field, long address) {
    long bits;
    if (value instanceof Float number) {
      bits = Float.floatToRawIntBits(number);
    } else if (value instanceof Double number) {
      bits = Double.doubleToRawLongBits(number);
    } else if (value instanceof Boolean flag) {
      bits = flag ? 1 : 0;
    } else {
      bits = value instanceof Character letter ? letter : ((Number) value).longValue();
    }
    store(address, field, bits);
  }

  /**
   * Writes a record or an array into zeroed memory, and returns its size.
   *
   * @param fields what the struct is known to consist of, or empty
   */
  public final long writeStruct(Object value, long address, int room, List<Field> fields) {
    this.start = address;
    this.room = room;
    this.end = 0;
    this.expected = fields;
    this.fieldsWritten = 0;
    append(value, null, value.getClass().getSimpleName());
    if (end == room && fieldsWritten < fields.size()) {
      throw new IllegalArgumentException(
          "it has %d values, and the struct %d".formatted(fieldsWritten, fields.size()));
    }
    return end;
  }

  private void append(@Nullable Object value, @Nullable Field field, String name) {
    if (value == null) {
      throw new IllegalArgumentException(name + " is null");
    } else if (field != null) {
      if (advance(field, name)) {
        writeObject(value, field, start + end - field.size);
      }
    } else if (value instanceof Record) {
      appendRecord(value);
    } else if (value instanceof Object[] values) {
      Field each = RecordLayout.fieldOf(values.getClass().getComponentType());
      for (Object element : values) {
        append(element, each, name);
      }
    } else {
      appendPrimitives(value, name);
    }
  }

  private void appendRecord(Object value) {
    RecordLayout layout = RecordLayout.of(value.getClass());
    align(layout.alignment());
    for (Component component : layout.components()) {
      Field field = component.field();
      if (field != null && component.isPrimitive()) {
        appendBits(field, component.bits(value), component.name());
      } else {
        append(component.value(value), field, component.name());
      }
    }
    align(layout.alignment());
  }

  private void appendPrimitives(Object array, String name) {
    if (array instanceof float[] values) {
      for (float value : values) {
        appendBits(Field.FLOAT, Float.floatToRawIntBits(value), name);
      }
    } else if (array instanceof double[] values) {
      for (double value : values) {
        appendBits(Field.DOUBLE, Double.doubleToRawLongBits(value), name);
      }
    } else if (array instanceof int[] values) {
      for (int value : values) {
        appendBits(Field.INT, value, name);
      }
    } else if (array instanceof long[] values) {
      for (long value : values) {
        appendBits(Field.LONG, value, name);
      }
    } else if (array instanceof short[] values) {
      for (short value : values) {
        appendBits(Field.SHORT, value, name);
      }
    } else if (array instanceof char[] values) {
      for (char value : values) {
        appendBits(Field.SHORT, value, name);
      }
    } else if (array instanceof byte[] values) {
      for (byte value : values) {
        appendBits(Field.BYTE, value, name);
      }
    } else {
      for (boolean value : (boolean[]) array) {
        appendBits(Field.BYTE, value ? 1 : 0, name);
      }
    }
  }

  private void appendBits(Field field, long bits, String name) {
    if (advance(field, name)) {
      store(start + end - field.size, field, bits);
    }
  }

  /** Moves past one field, and returns whether it fits. */
  private boolean advance(Field field, String name) {
    if (fieldsWritten < expected.size()) {
      Field wanted = expected.get(fieldsWritten++);
      // A long is the only way to say that a struct's pointer is null.
      if (wanted != field && !(wanted == Field.POINTER && field == Field.LONG)) {
        throw new IllegalArgumentException(
            "%s gives %s where the struct has %s".formatted(name, field, wanted));
      }
    }
    align(field.alignment());
    end += field.size;
    return end <= room;
  }

  private void align(int alignment) {
    end = (end + alignment - 1) & -alignment;
  }

  private void store(long address, Field field, long bits) {
    switch (field.size) {
      case Byte.BYTES -> scratch.putByte(address, (byte) bits);
      case Short.BYTES -> scratch.putShort(address, (short) bits);
      case Integer.BYTES -> scratch.putInt(address, (int) bits);
      default -> scratch.putLong(address, bits);
    }
  }
}
