package dev.cuboid.internal.signature;

import dev.cuboid.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * What a pointer, view, texture or surface parameter holds.
 *
 * @param type null if no element type matches it, as for a struct
 * @param size 0 for {@code void}, or if unknown
 */
public record Element(@Nullable ElementType type, int channels, int size, int alignment) {
  public static final Element ANY = new Element(null, 1, 0, 1);

  /** Whether this is exactly such an element, as far as can be told. */
  public boolean is(ElementType given, int givenChannels) {
    return isMadeOf(given) && (size == 0 || size == given.bytes() * givenChannels);
  }

  /** Whether this is one or several such values. Half floats may be seen as their bits. */
  public boolean isMadeOf(ElementType given) {
    return type == null
        || type == given
        || (given == ElementType.FLOAT16 && type == ElementType.UINT16);
  }

  /** As CUDA C++ spells it. */
  @Override
  public String toString() {
    if (type == null) {
      return size == 0 ? "void" : "(a type of " + size + " bytes)";
    }
    String name =
        switch (type) {
          case UINT8 -> "uchar";
          case INT8 -> "char";
          case UINT16 -> "ushort";
          case INT16 -> "short";
          case UINT32 -> "uint";
          case INT32 -> "int";
          case FLOAT16 -> "half";
          case FLOAT32 -> "float";
          case FLOAT64 -> "double";
          case INT64 -> "long long";
          case UINT64 -> "ulong long";
        };
    return channels > 1 ? name + channels : name.replaceFirst("^u", "unsigned ");
  }
}
