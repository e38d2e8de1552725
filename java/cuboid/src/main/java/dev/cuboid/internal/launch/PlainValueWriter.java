package dev.cuboid.internal.launch;

import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.signature.Field;

/** Writes values that outlast a launch, and therefore cannot point to objects. */
final class PlainValueWriter extends ValueWriter {

  PlainValueWriter(Scratch scratch) {
    super(scratch);
  }

  @Override
  protected void writeObject(Object value, Field field, long address) {
    throw new IllegalArgumentException(
        "a variable cannot hold " + field + ", which could outlive its object; pass it to launch");
  }
}
