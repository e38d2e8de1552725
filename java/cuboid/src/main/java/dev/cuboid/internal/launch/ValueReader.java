package dev.cuboid.internal.launch;

import dev.cuboid.internal.launch.RecordLayout.Component;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.signature.Field;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes numbers, records and arrays from bytes: the reverse of {@link ValueWriter}. A class does
 * not tell how long its arrays are, so each call takes an example too, which may be null where
 * there are none.
 */
final class ValueReader {
  private static final ClassValue<Constructor<?>> CONSTRUCTORS =
      new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
          Class<?>[] types =
              RecordLayout.of(type).components().stream()
                  .map(Component::type)
                  .toArray(Class<?>[]::new);
          try {
            Constructor<?> canonical = type.getDeclaredConstructor(types);
            canonical.trySetAccessible();
            return canonical;
          } catch (NoSuchMethodException impossible) {
            throw new LinkageError("a record lacks its canonical constructor", impossible);
          }
        }
      };

  private final Placement placement;

  /** Null if the values are only to be placed. */
  private final @Nullable Scratch scratch;

  private final long address;

  ValueReader(Placement placement, @Nullable Scratch scratch, long address) {
    this.placement = placement;
    this.scratch = scratch;
    this.address = address;
  }

  /** Tells a placement of each value that would be read. It runs none of the constructors. */
  static void place(Class<?> type, @Nullable Object example, Placement placement) {
    new ValueReader(placement, null, 0).read(type, example, type.getSimpleName());
  }

  @Nullable Object read(Class<?> type, @Nullable Object example, String name) {
    Field field = RecordLayout.fieldOf(type);
    if (field == null) {
      return type.isRecord() ? readRecord(type, example) : readArray(type, example, name);
    } else if (!type.isPrimitive()) {
      throw new IllegalArgumentException(
          "%s is %s, which cannot be read back; an address is a long".formatted(name, field));
    }
    long offset = placement.next(field, true, name);
    return scratch == null ? null : readNumber(scratch, type, field, address + offset);
  }

  private static Object readNumber(Scratch scratch, Class<?> type, Field field, long address) {
    if (type == boolean.class) {
      return scratch.getByte(address) != 0;
    } else if (type == char.class) {
      return (char) scratch.getShort(address);
    }
    // As Object is the target, each case is boxed as it is, and not widened to a double first.
    return switch (field) {
      case BYTE -> scratch.getByte(address);
      case SHORT -> scratch.getShort(address);
      case INT -> scratch.getInt(address);
      case FLOAT -> scratch.getFloat(address);
      case DOUBLE -> scratch.getDouble(address);
      default -> scratch.getLong(address);
    };
  }

  private @Nullable Object readArray(Class<?> type, @Nullable Object example, String name) {
    if (example == null) {
      throw new IllegalArgumentException(
          name + " holds an array of unknown length; give getVariableLike an example of it");
    }
    Class<?> each = type.getComponentType();
    int length = Array.getLength(example);
    Object array = scratch == null ? null : Array.newInstance(each, length);
    VarHandle elements = MethodHandles.arrayElementVarHandle(type);
    for (int i = 0; i < length; i++) {
      Object value = read(each, example instanceof Object[] examples ? examples[i] : null, name);
      if (array != null) {
        elements.set(array, i, value);
      }
    }
    return array;
  }

  private @Nullable Object readRecord(Class<?> type, @Nullable Object example) {
    RecordLayout layout = RecordLayout.of(type);
    List<Component> components = layout.components();
    @Nullable Object[] values = new Object[components.size()];
    placement.align(layout.alignment());
    for (int i = 0; i < values.length; i++) {
      Component component = components.get(i);
      Object inner = example == null || component.isPrimitive() ? null : component.value(example);
      values[i] = read(component.type(), inner, component.name());
    }
    placement.align(layout.alignment());
    return scratch == null ? null : construct(type, values);
  }

  private static Object construct(Class<?> type, @Nullable Object[] values) {
    try {
      return CONSTRUCTORS.get(type).newInstance(values);
    } catch (InvocationTargetException refused) {
      throw new IllegalArgumentException(
          "the constructor of %s threw %s".formatted(type.getSimpleName(), refused.getCause()),
          refused.getCause());
    } catch (ReflectiveOperationException closed) {
      throw new IllegalArgumentException(
          type.getSimpleName() + " cannot be made; open its package to the module dev.cuboid",
          closed);
    }
  }
}
