package dev.cuboid.gradle;

import java.io.File;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.TaskAction;
import org.gradle.process.ExecOperations;

/**
 * Compiles the built-in kernels whose sources have changed to PTX. The work is done by
 * gradle/CompileKernels.java, in JVMs of its own, since it uses the library that is being built.
 * There are several, because the threads of one process would mostly wait for a lock in NVRTC.
 */
public abstract class CompilePtx extends DefaultTask {
  private static final int MOST_PROCESSES = 4;

  private final File nvrtc;
  private final File tool;

  @Inject
  public CompilePtx() {
    nvrtc = Downloads.NVRTC_12.usedBy(this);
    tool = new File(getProject().getRootDir(), "gradle/CompileKernels.java");
    dependsOn(getLibrary());
  }

  /** The list from {@link DescribeKernels}. */
  @InputFile
  public abstract RegularFileProperty getModules();

  /** The folders of the sources and of the headers that they include. */
  @Internal
  public abstract ConfigurableFileCollection getIncludeFolders();

  /** Cuboid's classes and resources. They are no input, or any change would run this again. */
  @Internal
  public abstract ConfigurableFileCollection getLibrary();

  @OutputDirectory
  public abstract DirectoryProperty getFolder();

  @InputFiles
  public FileCollection getSources() {
    return getIncludeFolders().getAsFileTree().matching(files -> files.include("*.*"));
  }

  @InputFile
  public File getTool() {
    return tool;
  }

  @Inject
  protected abstract ExecOperations getProcesses();

  @TaskAction
  void compile() {
    // Gradle resolves files only on its own threads, so the arguments are worked out here.
    List<Object> command =
        List.of(
            Programs.java(),
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            getLibrary().getAsPath(),
            "-Dcuboid.nvrtc=" + nvrtc,
            tool,
            getModules().get().getAsFile(),
            getFolder().get().dir(DescribeKernels.PACKAGE_PATH).getAsFile());
    Set<File> includeFolders = getIncludeFolders().getFiles();
    ExecOperations processes = getProcesses();
    int count = Math.min(Runtime.getRuntime().availableProcessors(), MOST_PROCESSES);
    IntStream.range(0, count)
        .parallel()
        .forEach(
            number ->
                processes.exec(
                    process -> {
                      process.commandLine(command);
                      process.args(number, count);
                      process.args(includeFolders);
                    }));
  }
}
