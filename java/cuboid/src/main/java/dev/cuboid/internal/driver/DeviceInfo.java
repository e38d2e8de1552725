package dev.cuboid.internal.driver;

import dev.cuboid.Extent;
import dev.cuboid.internal.natives.Devices;
import java.util.Arrays;
import java.util.PrimitiveIterator;

/** What a device is, and the sizes that it takes. */
public record DeviceInfo(
    String name,
    long totalMemory,
    long maxPitch,
    int computeCapability,
    Extent maxArray2D,
    Extent maxArray3D,
    Extent maxArrayLayered) {

  static DeviceInfo query(int ordinal) {
    String[] name = {""};
    long[] numbers = new long[Devices.NUMBERS];
    Driver.check("cuDeviceGetAttribute", Devices.describe(ordinal, name, numbers));
    PrimitiveIterator.OfLong next = Arrays.stream(numbers).iterator();
    return new DeviceInfo(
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
