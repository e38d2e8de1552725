package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Floats.ramp;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.cuboid.Device;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.emulator.Emulator;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.EmulatorOnly;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@EmulatorOnly
@CuboidTest
class SeveralDevicesTest {
  @AfterEach
  void restore() {
    Emulator.restoreSettings();
  }

  @ParameterizedTest
  @EnumSource
  void boxesCrossBetweenAnyTwoStorages(Storage from, Device first) {
    Emulator.setDeviceCount(2);
    try (Device second = Device.open(1);
        Volume3D source = Volume3D.builder(first, 3, 3, 3).withStorage(from).build()) {
      source.upload(ramp(27));
      for (Storage to : Storage.values()) {
        try (Volume3D target = Volume3D.builder(second, 2, 1, 3).withStorage(to).build()) {
          source.region(1, 2, 1, 2, 1, 2).copyTo(target.region(0, 0, 1, 2, 1, 2));
          assertArrayEquals(new float[] {0, 0, 16, 17, 25, 26}, target.toFloatArray(), to.name());
        }
      }
    }
  }
}
