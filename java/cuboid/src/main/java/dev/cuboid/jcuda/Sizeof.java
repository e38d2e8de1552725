package dev.cuboid.jcuda;

/** The sizes of Java's primitives, and of a native pointer, in bytes. */
public final class Sizeof {
  public static final int BYTE = Byte.BYTES;
  public static final int CHAR = Character.BYTES;
  public static final int SHORT = Short.BYTES;
  public static final int INT = Integer.BYTES;
  public static final int FLOAT = Float.BYTES;
  public static final int LONG = Long.BYTES;
  public static final int DOUBLE = Double.BYTES;
  public static final int POINTER = Long.BYTES;

  private Sizeof() {}
}
