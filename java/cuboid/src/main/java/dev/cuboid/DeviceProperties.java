package dev.cuboid;

import dev.cuboid.internal.natives.Devices;
import java.util.Arrays;
import java.util.PrimitiveIterator;

/** What a device is, and the sizes that it takes. */
record DeviceProperties(
    String name,
    long totalMemory,
    long maxPitch,
    int computeCapability,
    Extent maxArray2D,
    Extent maxArray3D,
    Extent maxArrayLayered) {

  static DeviceProperties query(int ordinal) {
    String[] name = {""};
    long[] numbers = new long[Devices.NUMBERS];
    DriverException.check("cuDeviceGetAttribute", Devices.describe(ordinal, name, numbers));
    PrimitiveIterator.OfLong next = Arrays.stream(numbers).iterator();
    return new DeviceProperties(
        name[0],
        next.nextLong(),
        next.nextLong(),
        10 * integer(next) + integer(next),
        new Extent(integer(next), integer(next)),
        new Extent(integer(next), integer(next), integer(next)),
        new Extent(integer(next), integer(next), integer(next)));
  }

  private static int integer(PrimitiveIterator.OfLong numbers) {
    return (int) numbers.nextLong();
  }
}
