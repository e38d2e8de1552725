package dev.cuboid.internal.launch;

import static java.lang.invoke.MethodType.methodType;

import dev.cuboid.internal.signature.Field;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a record's components are read, worked out once for each class.
 *
 * @param isFlat whether all are primitive
 */
record RecordLayout(List<Component> components, int alignment, boolean isFlat) {
  private static final Map<Class<?>, Field> PRIMITIVES =
      Map.of(
          boolean.class, Field.BYTE,
          byte.class, Field.BYTE,
          short.class, Field.SHORT,
          char.class, Field.SHORT,
          int.class, Field.INT,
          long.class, Field.LONG,
          float.class, Field.FLOAT,
          double.class, Field.DOUBLE);

  private static final ClassValue<RecordLayout> LAYOUTS =
      new ClassValue<>() {
        @Override
        protected RecordLayout computeValue(Class<?> type) {
          int alignment = alignmentOf(type, List.of());
          List<Component> components =
              Arrays.stream(type.getRecordComponents()).map(Component::of).toList();
          return new RecordLayout(
              components, alignment, components.stream().allMatch(Component::isPrimitive));
        }
      };

  static RecordLayout of(Class<?> type) {
    return LAYOUTS.get(type);
  }

  /** The field that a declared type is written as, or null for a record or an array. */
  static @Nullable Field fieldOf(Class<?> type) {
    if (type.isRecord() || type.isArray()) {
      return null;
    }
    Field field = type.isPrimitive() ? PRIMITIVES.get(type) : Faces.fieldOf(type);
    if (field == null) {
      throw new IllegalArgumentException("a struct cannot hold a " + type.getTypeName());
    }
    return field;
  }

  static int alignmentOf(Class<?> type, List<Class<?>> enclosing) {
    Field field = fieldOf(type);
    if (field != null) {
      return field.alignment();
    } else if (type.isArray()) {
      return alignmentOf(type.getComponentType(), enclosing);
    } else if (enclosing.contains(type)) {
      throw new IllegalArgumentException(type.getSimpleName() + " holds itself");
    }
    List<Class<?>> path = new ArrayList<>(enclosing);
    path.add(type);
    return Arrays.stream(type.getRecordComponents())
        .mapToInt(component -> alignmentOf(component.getType(), path))
        .max()
        .orElse(1);
  }

  /** {@code getter} returns a primitive's bits as a long, so that nothing is boxed. */
  record Component(
      String name, Class<?> type, @Nullable Field field, boolean isPrimitive, MethodHandle getter) {

    static Component of(RecordComponent component) {
      Class<?> type = component.getType();
      String name = component.getDeclaringRecord().getSimpleName() + "." + component.getName();
      try {
        Method accessor = component.getAccessor();
        accessor.trySetAccessible();
        RecordLayout.class.getModule().addReads(accessor.getDeclaringClass().getModule());
        MethodHandle getter = asBits(MethodHandles.lookup().unreflect(accessor), type);
        Class<?> result = type.isPrimitive() ? long.class : Object.class;
        getter = MethodHandles.explicitCastArguments(getter, methodType(result, Object.class));
        return new Component(name, type, fieldOf(type), type.isPrimitive(), getter);
      } catch (ReflectiveOperationException closed) {
        throw new IllegalArgumentException(
            name + " cannot be read; open its package to the module dev.cuboid", closed);
      }
    }

    private static MethodHandle asBits(MethodHandle getter, Class<?> type)
        throws ReflectiveOperationException {
      if (type != float.class && type != double.class) {
        return getter;
      }
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      return MethodHandles.filterReturnValue(
          getter,
          type == float.class
              ? lookup.findStatic(Float.class, "floatToRawIntBits", methodType(int.class, type))
              : lookup.findStatic(
                  Double.class, "doubleToRawLongBits", methodType(long.class, type)));
    }

    long bits(Object owner) {
      try {
        return (long) getter.invokeExact(owner);
      } catch (Throwable failure) {
        throw unreadable(failure);
      }
    }

    @Nullable Object value(Object owner) {
      try {
        return (Object) getter.invokeExact(owner);
      } catch (Throwable failure) {
        throw unreadable(failure);
      }
    }

    private RuntimeException unreadable(Throwable failure) {
      if (failure instanceof Error error) {
        throw error;
      }
      return new IllegalArgumentException(name + "() threw " + failure, failure);
    }
  }
}
