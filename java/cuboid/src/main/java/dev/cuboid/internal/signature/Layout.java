package dev.cuboid.internal.signature;

import java.util.ArrayList;
import java.util.List;

/**
 * Where the plain values of a C++ type lie, with its arrays, bases and inner structs flattened.
 *
 * @param runs in ascending order, without overlap. What lies between them is padding.
 * @param isEnforced whether a record that contradicts this is refused. Otherwise it draws only a
 *     warning, because such types have always taken any bytes of their size, and programs rely on
 *     that to pass bits as they are.
 */
public record Layout(int size, List<Run> runs, boolean isEnforced) {

  /**
   * Values of one kind, side by side.
   *
   * @param isUntyped for the bytes of a union or of bit-fields, of which only the size is known
   */
  public record Run(int offset, Field field, int count, boolean isUntyped) {
    public int end() {
      return offset + count * field.size;
    }

    public boolean takes(Field value) {
      // A long is the only way to say that a struct's pointer is null.
      return value == field
          || (field == Field.POINTER && value == Field.LONG)
          || (isUntyped && value.size == field.size);
    }
  }

  public Layout {
    runs = List.copyOf(runs);
  }

  /** The layout of a struct of just these fields, each aligned to its own size. */
  public static Layout of(List<Field> fields) {
    List<Run> runs = new ArrayList<>();
    int end = 0;
    int alignment = 1;
    for (Field field : fields) {
      Run run = new Run(Field.alignUp(end, field.alignment()), field, 1, false);
      runs.add(run);
      end = run.end();
      alignment = Math.max(alignment, field.alignment());
    }
    return new Layout(Field.alignUp(end, alignment), runs, false);
  }

  public Layout enforced() {
    return new Layout(size, runs, true);
  }

  /** The number of plain values. */
  public long values() {
    return runs.stream().mapToLong(Run::count).sum();
  }
}
