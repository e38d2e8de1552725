package dev.cuboid.tests.loading;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.Extent;
import dev.cuboid.internal.nvrtc.NvrtcLibrary;
import dev.cuboid.tests.support.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The cuboid-nvrtc jar of this platform, for a user with an empty home folder. */
@Tag("nvrtc-jar")
@EnabledIfSystemProperty(
    named = NvrtcJarTest.JAR,
    matches = ".+",
    disabledReason = "needs the jar, which the task testNvrtcJar gives it")
class NvrtcJarTest {
  static final String JAR = "cuboid.tests.nvrtcJar";

  /** One small header shows that the jar was unpacked. The large ones take seconds to compile. */
  private static final String SHORT_SOURCE =
      """
      #include <cuComplex.h>
      __global__ void set(float* out) { *out = 6 * cuCabsf({3, 4}); }\
      """;

  private static final String SOURCE_WITH_LARGE_HEADERS =
      """
      #include <cuComplex.h>
      #include <cuda_bf16.h>
      #include <type_traits>
      __global__ void set(float* out) {
        *out = float(__half(2.f)) * float(__nv_bfloat16(3.f)) * cuCabsf({3, 4}) * std::rank_v<int[1]>;
      }\
      """;

  @TempDir Path home;

  @Test
  void jvmsThatStartTogetherShareOneCopy() throws Exception {
    Callable<String> run = () -> libraryIn(compile(SHORT_SOURCE));
    ExecutorService threads = Executors.newFixedThreadPool(4);
    Set<String> libraries = new HashSet<>();
    for (Future<String> result : threads.invokeAll(Collections.nCopies(4, run))) {
      libraries.add(result.get());
    }
    threads.shutdown();
    assertEquals(Set.of(libraryIn(compile(SOURCE_WITH_LARGE_HEADERS))), libraries);
    String library = libraries.iterator().next();
    assertTrue(library.startsWith("12.9 " + home.toRealPath().resolve(".cache/cuboid")), library);
  }

  @Test
  void withNoUsableCacheItGoesToTheTemporaryFolder(@TempDir Path temporary) throws Exception {
    Files.writeString(home.resolve(".cache"), "a file is in the way");
    String output = compile(SHORT_SOURCE, "-Djava.io.tmpdir=" + temporary);
    assertTrue(libraryIn(output).startsWith("12.9 " + temporary.toRealPath()), output);
    assertTrue(output.contains("-Dcuboid.tmpdir=FOLDER"), output);
  }

  @Test
  void itHoldsOnlyWhatMayBePassedOnAndTheLicences() throws IOException {
    try (ZipFile jar = new ZipFile(System.getProperty(JAR))) {
      Set<String> names =
          jar.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.matches("META-INF/cuboid/nvrtc/[^/]+/.*[^/]"))
              .map(name -> name.replaceFirst("([^/]+/){4}", ""))
              .filter(name -> !name.matches("include/(cub|cuda|nv|thrust)/.*|lib/.*nvrtc.*"))
              .map(name -> name.replaceFirst("-[0-9.]+txt$", ""))
              .collect(Collectors.toCollection(TreeSet::new));
      String expected =
          """
          include/cuComplex.h include/cuda13/cuComplex.h include/cuda13/cuda_bf16.h \
          include/cuda13/cuda_bf16.hpp include/cuda13/cuda_fp8.h include/cuda13/cuda_fp8.hpp \
          include/cuda_bf16.h include/cuda_fp16.h include/cuda_fp16.hpp include/cuda_fp8.h \
          licenses/README.txt licenses/nvidia-cuda-cccl-cu12 licenses/nvidia-cuda-nvrtc-cu12 \
          licenses/nvidia-cuda-runtime licenses/nvidia-cuda-runtime-cu12\
          """;
      assertEquals(expected, String.join(" ", names));
    }
  }

  private String compile(String source, String... options) throws Exception {
    List<String> allOptions =
        Stream.concat(Stream.of("-Dcuboid.cache=off", "-Duser.home=" + home), Stream.of(options))
            .toList();
    return ChildJvm.runWith(
            List.of("env", "-i", ChildJvm.java()), Compile.class, allOptions, source)
        .assertSucceeded();
  }

  private static String libraryIn(String output) {
    return output.lines().filter(line -> line.matches("\\d+\\.\\d+ .*")).findFirst().orElseThrow();
  }

  static final class Compile {
    public static void main(String[] arguments) throws IOException {
      try (Device gpu = Device.open();
          DeviceBuffer out = DeviceBuffer.of(gpu, new float[] {-1})) {
        gpu.compile(arguments[0]).kernel("set").launch(new Extent(1, 1), out);
        assertArrayEquals(new float[] {30}, out.toFloatArray());
      }
      NvrtcLibrary nvrtc = NvrtcLibrary.load();
      Path library = Path.of(nvrtc.location());
      Object identity = Files.readAttributes(library, BasicFileAttributes.class).fileKey();
      System.out.println(nvrtc.version() + " " + library + " " + identity);
    }
  }
}
