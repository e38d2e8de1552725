package dev.cuboid.ops;

import dev.cuboid.ElementType;
import dev.cuboid.Grid;
import java.util.List;

/** The type that arithmetic is done in. */
enum Precision {
  FLOAT("float", ElementType.FLOAT32),
  DOUBLE("double", ElementType.FLOAT64);

  final String cudaName;
  final ElementType type;

  Precision(String cudaName, ElementType type) {
    this.cudaName = cudaName;
    this.type = type;
  }

  /** The narrower one, if it holds every value of the operands exactly. */
  static Precision of(List<Grid> operands) {
    boolean fitsFloat =
        operands.stream()
            .map(Grid::elementType)
            .allMatch(type -> type.bytes() < Float.BYTES || type == ElementType.FLOAT32);
    return fitsFloat ? FLOAT : DOUBLE;
  }
}
