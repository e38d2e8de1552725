package dev.cuboid.tests.applications;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.cuboid.junit.CuboidTest;
import dev.cuboid.samples.applications.BackProjection;
import dev.cuboid.samples.applications.Deconvolution;
import dev.cuboid.samples.applications.HeatDiffusion;
import org.junit.jupiter.api.Test;

/** Each sample throws unless its result is the expected one. */
@CuboidTest
class ApplicationSamplesTest {
  private static final String[] NO_ARGUMENTS = {};

  @Test
  void backProjectionRecoversWhatWasScanned() {
    assertDoesNotThrow(() -> BackProjection.main(NO_ARGUMENTS));
  }

  @Test
  void heatFollowsTheExactSolution() {
    assertDoesNotThrow(() -> HeatDiffusion.main(NO_ARGUMENTS));
  }

  @Test
  void deconvolutionInBricksEqualsPlainJava() {
    assertDoesNotThrow(() -> Deconvolution.main(NO_ARGUMENTS));
  }
}
