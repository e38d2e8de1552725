import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.nvrtc.CudaCompiler;
import dev.cuboid.internal.nvrtc.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Compiles the modules that DescribeKernels has listed to PTX, with Cuboid's own NVRTC binding. The
 * arguments are that list, the folder for the PTX, the number of this process and of all that share
 * the work, and the folders of headers.
 *
 * <p>Each result starts with a comment that holds a digest of all that it was made from, and is
 * made again only when that changes.
 */
final class CompileKernels {
  private static final Pattern INCLUDE = Pattern.compile("#include [\"<](.+)[\">]");
  private static final List<String> OPTIONS =
      List.of("--std=c++17", "--device-as-default-execution-space");

  private final Path output;
  private final List<Path> includeFolders;

  private CompileKernels(Path output, List<Path> includeFolders) {
    this.output = output;
    this.includeFolders = includeFolders;
  }

  public static void main(String[] arguments) throws IOException {
    CompileKernels compiler =
        new CompileKernels(
            Files.createDirectories(Path.of(arguments[1])),
            Stream.of(arguments).skip(4).map(Path::of).toList());
    List<String> modules = Files.readAllLines(Path.of(arguments[0]));
    int process = Integer.parseInt(arguments[2]);
    int processes = Integer.parseInt(arguments[3]);
    // The variants of one source follow each other and take about as long, so they are dealt out.
    for (int i = process; i < modules.size(); i += processes) {
      compiler.update(modules.get(i));
    }
    if (process == 0) {
      compiler.deleteAllBut(modules);
    }
  }

  private Path fileOf(String line) {
    return output.resolve(line.substring(0, line.indexOf('\t')) + ".ptx");
  }

  private void deleteAllBut(List<String> modules) throws IOException {
    List<Path> wanted = modules.stream().map(this::fileOf).toList();
    try (Stream<Path> present = Files.list(output)) {
      for (Path stale : present.filter(file -> !wanted.contains(file)).toList()) {
        Files.delete(stale);
      }
    }
  }

  /** Brings one module up to date. */
  private void update(String line) throws IOException {
    List<String> fields = List.of(line.split("\t"));
    Path target = fileOf(line);
    Path source = Path.of(fields.get(1));
    List<String> options = new ArrayList<>(OPTIONS);
    options.addAll(fields.subList(3, fields.size()));
    Set<String> inputs = new LinkedHashSet<>(List.of(fields.get(2), options.toString()));
    addWithIncludes(source, inputs);
    String stamp = "// " + UUID.nameUUIDFromBytes(inputs.toString().getBytes(UTF_8)) + "\n";
    if (!Files.exists(target) || !Files.readString(target).startsWith(stamp)) {
      includeFolders.forEach(folder -> options.add("-I" + folder));
      Architecture architecture = Architecture.ptx(Integer.parseInt(fields.get(2)));
      String ptx =
          CudaCompiler.compile(Source.read(source).withOptions(options), architecture).ptx();
      if (ptx.contains("__local_depot")) {
        throw new IllegalStateException(
            source + " keeps an array in local memory, which is slow. Index it with constants.");
      }
      Files.writeString(target, stamp + forEveryDriver(ptx));
    }
  }

  /**
   * A driver refuses PTX that states a version newer than its own. On AArch64 the oldest NVRTC is
   * 12.3, which states 8.3 whatever it uses. The sources also compile with 12.0, so they ask for no
   * newer instruction, and the assembler would refuse one under the version that we state.
   */
  private static String forEveryDriver(String ptx) {
    return ptx.replaceFirst("(?m)^\\.version .*", ".version 8.0");
  }

  private void addWithIncludes(Path file, Set<String> texts) throws IOException {
    String text = Files.readString(file);
    if (texts.add(text)) {
      for (MatchResult include : INCLUDE.matcher(text).results().toList()) {
        for (Path folder : includeFolders) {
          if (Files.exists(folder.resolve(include.group(1)))) {
            addWithIncludes(folder.resolve(include.group(1)), texts);
          }
        }
      }
    }
  }
}
