import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.nvrtc.CudaCompiler;
import dev.cuboid.internal.nvrtc.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Compiles CUDA sources to PTX with Cuboid's own NVRTC binding. Each argument is one compilation,
 * as lines: the file to write, the source, and then the options.
 */
final class CompileOperations {
  /** The oldest GPU that CUDA 12 supports. */
  private static final Architecture OLDEST = Architecture.ptx(50);

  private CompileOperations() {}

  public static void main(String[] compilations) throws IOException {
    for (String compilation : compilations) {
      List<String> lines = compilation.lines().toList();
      Source source =
          Source.read(Path.of(lines.get(1))).withOptions(lines.subList(2, lines.size()));
      Files.write(Path.of(lines.get(0)), CudaCompiler.compile(source, OLDEST).image());
    }
  }
}
