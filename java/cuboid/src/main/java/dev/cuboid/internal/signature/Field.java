package dev.cuboid.internal.signature;

/**
 * One plain value: an argument, or a field of a struct. signature_probe.cuh counts on the order.
 */
public enum Field {
  BYTE("a byte or boolean", 1),
  SHORT("a short", 2),
  INT("an int", 4),
  LONG("a long", 8),
  FLOAT("a float", 4),
  DOUBLE("a double", 8),
  POINTER("a pointer", 8),
  VIEW("a view", CuboidView.SIZE),
  IMAGE("a texture or surface", CuboidImage.SIZE);

  private final String description;
  public final int size;

  Field(String description, int size) {
    this.description = description;
    this.size = size;
  }

  public int alignment() {
    return Math.min(size, Long.BYTES);
  }

  static int alignUp(int offset, int alignment) {
    return (offset + alignment - 1) & -alignment;
  }

  @Override
  public String toString() {
    return description;
  }
}
