package dev.cuboid.internal.launch;

import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.signature.Field;
import dev.cuboid.internal.signature.Kind;
import dev.cuboid.internal.signature.Parameter;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code __constant__} or {@code __device__} variable, which takes values as a parameter does.
 *
 * @param type its own, or that of one element if it is an array; null if unknown
 */
public record Variable(String name, @Nullable Parameter type) {

  /** Lays a number, a record or an array of {@code size} bytes out, if it suits the type. */
  public void write(Object value, int size, Scratch scratch, long address) {
    ValueWriter writer = new PlainValueWriter(scratch);
    Field scalar = ValueWriter.scalarOf(value);
    if (scalar != null) {
      boolean isAddress = type != null && type.kind() == Kind.POINTER && scalar == Field.LONG;
      if (type != null && !type.takes(scalar) && !isAddress) {
        throw mismatch(scalar + " (" + value + ")");
      }
      writer.writeScalar(value, scalar, address);
    } else if (type == null) {
      writer.writeStruct(value, address, size, List.of());
    } else {
      String given = value.getClass().getSimpleName();
      if (size % type.size() != 0) {
        throw mismatch("%s of %d bytes".formatted(given, size));
      }
      try {
        writer.writeStruct(value, address, size, repeat(fieldsOf(type), size / type.size()));
      } catch (IllegalArgumentException why) {
        boolean isNumber = type.kind() == Kind.INTEGER || type.kind() == Kind.FLOAT;
        throw mismatch(isNumber ? given : given + ": " + why.getMessage());
      }
    }
  }

  private IllegalArgumentException mismatch(String given) {
    return new IllegalArgumentException(
        "variable %s: expected %s for each element, but got %s".formatted(name, type, given));
  }

  private static List<Field> fieldsOf(Parameter type) {
    return type.kind() == Kind.STRUCT
        ? type.fields()
        : Arrays.stream(Field.values()).filter(type::takes).limit(1).toList();
  }

  /** A view, since an array may have millions of elements. */
  private static List<Field> repeat(List<Field> fields, int times) {
    return new AbstractList<>() {
      @Override
      public Field get(int index) {
        return fields.get(index % fields.size());
      }

      @Override
      public int size() {
        return fields.size() * times;
      }
    };
  }
}
