package dev.cuboid.tests.emulator;

import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_LAUNCH_FAILED;
import static dev.cuboid.tests.support.ResultCodes.assertFails;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.emulator.Emulator;
import dev.cuboid.emulator.Emulator.RaceCheck;
import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.nvrtc.CudaCompiler;
import dev.cuboid.internal.nvrtc.Source;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.tests.support.ChildJvm;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.OwnContext;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The emulator finds races on shared memory, and says where they are. */
@EmulatorOnly
@Tag("nvrtc")
class RacesTest {
  private static final String WARNING = "WARNING: Cuboid's emulator: kernel ";

  @AfterEach
  void restoreSettings() {
    Emulator.restoreSettings();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-lineinfo", "-G"})
  void eachPlantedRaceIsWarnedOfOnceAndNothingElseIs(String option) throws Exception {
    String output = runAll("warn", option).assertSucceeded();

    PlantedRaces.assertVerdicts(output, WARNING);
    // Both twins of readAfterWrite ran twice, and the racy one has a single pair of lines.
    assertEquals(1, output.lines().filter(it -> it.contains(WARNING + "readAfterWrite")).count());
  }

  @Test
  void thePropertyMakesARaceFailOrGoUnnoticed() throws Exception {
    String failed = runAll("fail").output();
    assertTrue(failed.contains("CUDA_ERROR_LAUNCH_FAILED") && !failed.contains(WARNING), failed);

    String unchecked = runAll("off").assertSucceeded();
    assertFalse(unchecked.contains(WARNING), unchecked);
  }

  @Test
  void aFailureNamesBothThreadsAndBothLines() throws IOException {
    assertRaceFails(
        PlantedRaces.ptx(false, "-lineinfo"),
        "readAfterWrite_racy",
        "kernel readAfterWrite_racy, block (0, 0, 0), thread (32, 0, 0), at ",
        "races.cu:" + lineOf("// the second access") + ": a race on shared memory: this thread",
        "reads offset 0, which thread (0, 0, 0) writes at ",
        "races.cu:" + lineOf("// the first access") + ". A __syncthreads() is missing");
  }

  @Test
  void withNoLineInformationItNamesLinesOfThePtx() throws IOException {
    String ptx = PlantedRaces.ptx(false);
    assertRaceFails(
        ptx,
        "readAfterWrite_racy",
        "at line " + lineOf("ld.shared", ptx) + " of its PTX: a race",
        "writes at line " + lineOf("st.shared", ptx) + " of its PTX");
  }

  @Test
  void theAdviceFitsTheRace() throws IOException {
    String ptx = PlantedRaces.ptx(false);
    assertRaceFails(ptx, "withinAWarp_racy", "within one warp a __syncwarp()");
    assertRaceFails(ptx, "everyThreadWritesOneCell_racy", "Let one thread write it");
    assertRaceFails(ptx, "copyNotWaitedFor_racy", "copies into", "has not been waited for");
  }

  /** This is not among the planted kernels, since racecheck may count the whole widened load. */
  @Test
  void aLoadThatTheCompilerWidenedRacesOnlyWhereTheSourceReads() {
    String source =
        """
        template <bool READS_W> __device__ void sumIntoOwnW(float* out) {
          __shared__ float4 p[64];
          int t = threadIdx.x;
          p[t] = make_float4(t, 1, 2, 0);
          __syncthreads();
          float sum = 0;
          for (int j = 0; j < 64; j++) sum += p[j].x + p[j].y + (READS_W ? p[j].w : p[j].z);
          p[t].w = sum;
          __syncthreads();
          out[t] = p[63 - t].w;
        }
        extern "C" __global__ void clean(float* out) { sumIntoOwnW<false>(out); }
        extern "C" __global__ void racy(float* out) { sumIntoOwnW<true>(out); }\
        """;
    Architecture architecture = Architecture.ptx(PlantedRaces.CAPABILITY);
    String ptx = CudaCompiler.compile(Source.of("bodies.cu", source), architecture).ptx();
    assertRaceFails(ptx, "racy", "a race on shared memory");
    try (var gpu = new OwnContext()) {
      ok(PlantedRaces.run(gpu, PlantedRaces.load(ptx), "clean"));
    }
  }

  @Test
  void theCheckCanBeTurnedOffAgain() throws IOException {
    Emulator.setRaceCheck(RaceCheck.FAIL);
    Emulator.setRaceCheck(RaceCheck.OFF);
    try (var gpu = new OwnContext()) {
      ok(PlantedRaces.run(gpu, PlantedRaces.load(PlantedRaces.ptx(false)), "treeSum_racy"));
    }
  }

  private static ChildJvm runAll(String check, String... options) throws Exception {
    return ChildJvm.run(PlantedRaces.class, List.of("-Dcuboid.emulator.races=" + check), options);
  }

  private static void assertRaceFails(String ptx, String kernel, String... phrases) {
    Emulator.setRaceCheck(RaceCheck.FAIL);
    try (var gpu = new OwnContext()) {
      CUmodule module = PlantedRaces.load(ptx);
      assertFails(CUDA_ERROR_LAUNCH_FAILED, () -> PlantedRaces.run(gpu, module, kernel), phrases);
    }
  }

  private static long lineOf(String words) throws IOException {
    return lineOf(words, PlantedRaces.source());
  }

  private static long lineOf(String words, String text) {
    return 1 + text.lines().takeWhile(line -> !line.contains(words)).count();
  }
}
