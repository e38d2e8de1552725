package dev.cuboid.internal.natives;

/** Device discovery and pinned volumes. Each native method returns the driver's code. */
public final class Devices {
  /** The length of the array that {@link #describe} fills. */
  public static final int NUMBERS = 9;

  /** What a device is, and the largest pitch in bytes and CUDA arrays in elements it takes. */
  public record Properties(
      String name,
      long totalMemory,
      long maxPitch,
      int major,
      int minor,
      int maxWidth2D,
      int maxHeight2D,
      int maxWidth3D,
      int maxHeight3D,
      int maxDepth3D) {

    /** Reads what {@link #describe} wrote. */
    public static Properties of(String name, long[] numbers) {
      return new Properties(
          name,
          numbers[0],
          numbers[1],
          (int) numbers[2],
          (int) numbers[3],
          (int) numbers[4],
          (int) numbers[5],
          (int) numbers[6],
          (int) numbers[7],
          (int) numbers[8]);
    }
  }

  private Devices() {}

  public static native int count(long[] count);

  public static native int describe(int ordinal, String[] name, long[] numbers);

  public static native int allocatePinned(
      long context, long contextId, long addressOut, long bytes);

  public static native int freePinned(long context, long contextId, long address);
}
