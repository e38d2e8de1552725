package dev.cuboid.tests.launch;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.cuboid.junit.CuboidTest;
import dev.cuboid.samples.objects.CheckedArguments;
import dev.cuboid.samples.objects.FourChannels;
import dev.cuboid.samples.objects.KernelFromFile;
import dev.cuboid.samples.objects.LegacyTexture;
import dev.cuboid.samples.objects.TexelCentres;
import dev.cuboid.samples.objects.TextureInViewOut;
import dev.cuboid.samples.objects.WhichAxisIsFastest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each sample checks its own result, and throws if that is wrong. */
@CuboidTest
class KernelSamplesTest {
  @ParameterizedTest
  @ValueSource(
      classes = {
        CheckedArguments.class,
        FourChannels.class,
        KernelFromFile.class,
        LegacyTexture.class,
        TexelCentres.class,
        TextureInViewOut.class,
        WhichAxisIsFastest.class
      })
  void runs(Class<?> sample) {
    assertDoesNotThrow(
        () -> sample.getMethod("main", String[].class).invoke(null, (Object) new String[0]));
  }
}
