package dev.cuboid.internal.signature;

import dev.cuboid.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * One parameter of a kernel, or the type of a variable.
 *
 * @param offset in the bytes of all parameters
 * @param layout that of a struct or of a variable; null if unknown
 */
public record Parameter(int offset, int size, Kind kind, Element element, @Nullable Layout layout) {

  public Parameter(int offset, int size, Kind kind) {
    this(offset, size, kind, Element.ANY, null);
  }

  /** The first place for a parameter after one that ends at {@code end}. */
  public static Parameter after(int end, int alignment, int size, Kind kind) {
    return new Parameter(Field.alignUp(end, alignment), size, kind);
  }

  public int end() {
    return offset + size;
  }

  public Parameter withType(Kind exact, Element held, @Nullable Layout members) {
    return new Parameter(offset, size, exact, held, members);
  }

  /**
   * Returns this type in a form that is checked in full. If only its layout is known, its kind is
   * worked out from that.
   */
  public Parameter enforced() {
    if (kind != Kind.UNKNOWN || layout == null) {
      return this;
    }
    Field only = layout.values() == 1 ? layout.runs().get(0).field() : null;
    Kind implied =
        only == null || only.size != size
            ? Kind.STRUCT
            : switch (only) {
              case BYTE, SHORT, INT, LONG -> Kind.INTEGER;
              case FLOAT, DOUBLE -> Kind.FLOAT;
              case POINTER -> Kind.POINTER;
              case VIEW, IMAGE -> Kind.STRUCT;
            };
    return withType(implied, element, layout.enforced());
  }

  /** Returns this type in a form whose layout places the values that fit it, but refuses none. */
  public Parameter relaxed() {
    Layout members = layout == null ? null : new Layout(layout.size(), layout.runs(), false);
    return withType(Kind.UNKNOWN, element, members);
  }

  /**
   * Whether a plain value of this sort may be passed. It does not look at the elements of a
   * pointer, a view or a texture.
   */
  public boolean takes(Field value) {
    boolean isFloat = value == Field.FLOAT || value == Field.DOUBLE;
    boolean isScalar = value.size <= Long.BYTES;
    return value.size == size
        && switch (kind) {
          case UNKNOWN -> true;
          case PTX_BITS -> isScalar;
          case PTX_INTEGER -> isScalar && !isFloat;
          case PTX_STRUCT -> !isScalar || value == Field.SHORT;
          // A __half is a struct, and Java holds its bits in a short.
          case STRUCT -> value == Field.SHORT;
          case INTEGER -> isScalar && !isFloat && value != Field.POINTER;
          case FLOAT -> isFloat;
          case POINTER -> value == Field.POINTER;
          case VIEW_2D, VIEW_3D -> value == Field.VIEW;
          default -> value == Field.IMAGE;
        };
  }

  /** Whether this is known to be an integer of four bytes, which takes a long that fits it. */
  public boolean isInt() {
    return size == Integer.BYTES && (kind == Kind.INTEGER || kind == Kind.PTX_INTEGER);
  }

  /** Returns the bits of a long for an {@linkplain #isInt int}, or throws if it is out of range. */
  public int narrow(long value) {
    boolean isUnsigned = element.type() == ElementType.UINT32;
    long least = isUnsigned ? 0 : Integer.MIN_VALUE;
    long most = least + 0xffff_ffffL;
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "that does not fit an %s, which holds %d to %d"
              .formatted(isUnsigned ? "unsigned int" : "int", least, most));
    }
    return (int) value;
  }

  public boolean takesStruct() {
    return kind == Kind.STRUCT || kind == Kind.PTX_STRUCT || kind == Kind.UNKNOWN;
  }

  /** Whether this is a struct whose members are not known to lie side by side. */
  public boolean mayHavePadding() {
    return takesStruct()
        && (layout == null
            || layout.runs().stream().mapToInt(run -> run.end() - run.offset()).sum() < size);
  }

  /** Describes the type for a message. */
  @Override
  public String toString() {
    return switch (kind) {
      case STRUCT, PTX_STRUCT ->
          "a struct of " + size + " bytes" + (element.name().isEmpty() ? "" : " (" + element + ")");
      case PTX_INTEGER -> size == Long.BYTES ? "a pointer or a long" : integer();
      case INTEGER -> integer();
      case FLOAT -> (size == Float.BYTES ? Field.FLOAT : Field.DOUBLE).toString();
      case POINTER ->
          (element.toString().matches("([aeio]|un|[AEIO]).*") ? "an " : "a ") + element + "*";
      case IMAGE -> Field.IMAGE.toString();
      case PTX_BITS, UNKNOWN -> "a value of " + size + " bytes";
      default -> "a cuboid::" + kind.template + "<" + element + ">";
    };
  }

  private String integer() {
    return switch (size) {
      case 1 -> Field.BYTE.toString();
      case 2 -> Field.SHORT.toString();
      case 4 -> Field.INT.toString();
      case 8 -> Field.LONG.toString();
      default -> "an integer of " + size + " bytes";
    };
  }
}
