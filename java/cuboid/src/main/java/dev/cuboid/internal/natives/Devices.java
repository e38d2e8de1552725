package dev.cuboid.internal.natives;

/** Device discovery and pinned volumes. Each method returns the driver's code. */
public final class Devices {
  /** The length of the array that {@link #describe} fills. */
  public static final int NUMBERS = 12;

  private Devices() {}

  public static native int count(long[] count);

  public static native int describe(int ordinal, String[] name, long[] numbers);

  public static native int allocatePinned(
      long context, long contextId, long addressOut, long bytes);

  /** Must be called after a reset of the context too, since the memory may have outlived it. */
  public static native int freePinned(long context, long contextId, long address);
}
