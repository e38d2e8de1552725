package dev.cuboid.internal.signature;

import java.util.List;

/**
 * One parameter of a kernel.
 *
 * @param offset in the bytes of all parameters
 * @param fields those of a struct, with arrays and inner structs flattened; empty if unknown
 */
public record Parameter(int offset, int size, Kind kind, Element element, List<Field> fields) {

  public Parameter(int offset, int size, Kind kind) {
    this(offset, size, kind, Element.ANY, List.of());
  }

  /** The first place for a parameter after one that ends at {@code end}. */
  public static Parameter after(int end, int alignment, int size, Kind kind) {
    return new Parameter(Field.alignUp(end, alignment), size, kind);
  }

  public int end() {
    return offset + size;
  }

  /** Adds what the source says. Fields that do not explain the size are a guess, and left out. */
  public Parameter withType(Kind exact, Element held, List<Field> found) {
    return new Parameter(
        offset, size, exact, held, Field.sizeOf(found) == size ? List.copyOf(found) : List.of());
  }

  /** Whether a plain value of this sort may be passed, whatever it holds. */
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

  public boolean takesStruct() {
    return kind == Kind.STRUCT || kind == Kind.PTX_STRUCT || kind == Kind.UNKNOWN;
  }

  /** Describes the type for a message. */
  @Override
  public String toString() {
    return switch (kind) {
      case STRUCT, PTX_STRUCT -> "a struct of " + size + " bytes";
      case PTX_INTEGER -> size == Long.BYTES ? "a pointer or a long" : integer();
      case INTEGER -> integer();
      case FLOAT -> (size == Float.BYTES ? Field.FLOAT : Field.DOUBLE).toString();
      case POINTER -> "a " + element + "*";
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
