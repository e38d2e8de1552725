package dev.cuboid.tests.emulator;

import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuLaunchKernel;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleLoadData;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.nvrtc.CudaCompiler;
import dev.cuboid.internal.nvrtc.Source;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.tests.support.OwnContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Runs the kernels of races.cu, and checks what a race detector has printed about them. */
final class PlantedRaces {
  /** The first capability with {@code cp.async}. */
  static final int CAPABILITY = 80;

  private static final Pattern ENTRY = Pattern.compile("\\.entry (\\w+)");
  private static final Pattern LAUNCHED = Pattern.compile("launched (\\w+)");

  private PlantedRaces() {}

  /** Compiles with the options given, and runs every kernel twice. */
  public static void main(String[] options) throws IOException {
    try (var gpu = new OwnContext()) {
      for (boolean fixed : new boolean[] {false, true}) {
        String ptx = ptx(fixed, options);
        CUmodule module = load(ptx);
        for (String kernel : captured(ENTRY, ptx)) {
          ok(run(gpu, module, kernel));
          ok(run(gpu, module, kernel));
          System.out.println("launched " + kernel);
        }
      }
    }
  }

  static String source() throws IOException {
    try (InputStream stream = PlantedRaces.class.getResourceAsStream("races.cu")) {
      return Source.decode(stream.readAllBytes());
    }
  }

  static String ptx(boolean fixed, String... options) throws IOException {
    List<String> all = new ArrayList<>(List.of(options));
    all.add("-DFIXED=" + (fixed ? 1 : 0));
    Source source = Source.of("races.cu", source()).withOptions(all);
    return CudaCompiler.compile(source, Architecture.ptx(CAPABILITY)).ptx();
  }

  static CUmodule load(String ptx) {
    var module = new CUmodule();
    ok(cuModuleLoadData(module, ptx));
    return module;
  }

  /** Launches a kernel and waits for it. */
  static int run(OwnContext gpu, CUmodule module, String kernel) {
    var function = new CUfunction();
    ok(cuModuleGetFunction(function, module, kernel));
    CUdeviceptr out = gpu.upload(IntStream.rangeClosed(1001, 1128).toArray());
    ok(cuLaunchKernel(function, 1, 1, 1, 64, 1, 1, 256, null, Pointer.to(Pointer.to(out)), null));
    return cuCtxSynchronize();
  }

  /**
   * Asserts that a detector has named every racy kernel, and no clean one.
   *
   * @param output what {@link #main} and the detector printed
   * @param prefix how the detector starts its lines
   * @param mayMiss racy kernels that the detector need not report
   * @return a table of the verdicts
   */
  static String assertVerdicts(String output, String prefix, String... mayMiss) {
    List<String> kernels = captured(LAUNCHED, output);
    assertFalse(kernels.isEmpty(), output);
    List<String> reports = output.lines().filter(line -> line.contains(prefix)).toList();
    var table = new StringBuilder();
    List<String> wrong = new ArrayList<>();
    for (String kernel : kernels) {
      Pattern name = Pattern.compile("\\b" + kernel + "\\b");
      boolean accused = reports.stream().anyMatch(name.asPredicate());
      table.append("%-40s %s%n".formatted(kernel, accused ? "race" : "no race"));
      if (accused != kernel.endsWith("_racy") && !List.of(mayMiss).contains(kernel)) {
        wrong.add(kernel);
      }
    }
    assertEquals(List.of(), wrong, () -> table + output + "The kernels with another verdict");
    return table.toString();
  }

  private static List<String> captured(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }
}
