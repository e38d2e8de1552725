package dev.cuboid;

import dev.cuboid.internal.compile.Headers;
import dev.cuboid.internal.nvrtc.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * CUDA C++ with what it takes to compile it. Immutable. It can always include {@code cuboid.cuh}.
 *
 * <pre>{@code
 * KernelSource source =
 *     KernelSource.of(text).withOptions("-DRADIUS=3").withInstantiation("blur<float>");
 * Kernel blur = gpu.compile(source).kernel("blur<float>");
 * }</pre>
 */
public final class KernelSource {
  final Source source;

  private KernelSource(Source source) {
    this.source = source;
  }

  /** Takes a text, which diagnostics call "kernel.cu". */
  public static KernelSource of(String text) {
    return new KernelSource(Source.of("kernel.cu", text));
  }

  /** Reads a file in UTF-8, or UTF-16 if it is so marked. It can include the files beside it. */
  public static KernelSource read(Path file) throws IOException {
    return new KernelSource(Source.read(file));
  }

  /** Returns the text of {@code cuboid.cuh}, to be saved under that name for nvcc. */
  public static String cuboidHeader() {
    return Headers.CUBOID;
  }

  /** Sets the name that diagnostics give the text. */
  public KernelSource withName(String name) {
    return new KernelSource(source.withName(name));
  }

  /** Adds options of NVRTC, such as "-DRADIUS=3" or "--use_fast_math". */
  public KernelSource withOptions(String... options) {
    return new KernelSource(source.withOptions(List.of(options)));
  }

  /**
   * Has every access to a view or a surface of {@code cuboid.cuh} check its position. Each launch
   * then waits for its kernel, and throws {@link IndexOutOfBoundsException} with the kernel, the
   * position, the size and, from NVRTC 12.9 on, the line. The device stays usable. In a graph,
   * where nothing waits, a failed check prints the position and the size, and faults.
   */
  public KernelSource withBoundsChecks() {
    return withOptions("-DCUBOID_CHECK_BOUNDS");
  }

  /** Adds a text that the source can include by a name. */
  public KernelSource withHeader(String name, String text) {
    return new KernelSource(source.withHeader(name, text));
  }

  /** Instantiates a kernel template, such as {@code "blur<float>"}, under that name. */
  public KernelSource withInstantiation(String expression) {
    return new KernelSource(source.withNameExpressions(List.of(expression)));
  }
}
