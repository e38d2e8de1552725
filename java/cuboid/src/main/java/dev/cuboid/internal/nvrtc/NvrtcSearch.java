package dev.cuboid.internal.nvrtc;

import dev.cuboid.internal.Settings;
import dev.cuboid.internal.natives.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The places where NVRTC may lie, and the order in which they are tried.
 *
 * @param setting the value of {@code cuboid.nvrtc}; unless it is empty, nothing else is tried
 * @param home the user's home folder
 * @param root the root of the file system
 */
public record NvrtcSearch(String setting, Map<String, String> environment, Path home, Path root) {
  private static final String INSTALL = "pip install --target ~/.cuboid nvidia-cuda-nvrtc-cu12";

  /** Oldest first, since a driver loads the output of an older compiler but not of a newer one. */
  private static final List<String> FILE_NAMES =
      Platform.isWindows()
          ? List.of("nvrtc64_120_0.dll", "nvrtc64_130_0.dll")
          : List.of("libnvrtc.so.12", "libnvrtc.so.13");

  /** Where the library lies below a toolkit, a conda prefix or a folder of Python packages. */
  private static final List<String> SUBFOLDERS =
      Platform.isWindows()
          ? List.of("", "bin", "bin/x64", "nvidia/cuda_nvrtc/bin")
          : List.of("", "lib64", "lib", "nvidia/cuda_nvrtc/lib", "nvidia/cu13/lib");

  private record Place(String description, List<String> libraries) {}

  /** The search that this process's properties and environment ask for. */
  static NvrtcSearch ofThisProcess() {
    Path home = Path.of(System.getProperty("user.home"));
    return new NvrtcSearch(Settings.nvrtc(), System.getenv(), home, Path.of("/"));
  }

  /**
   * Returns the first library that opens.
   *
   * @param open takes a path or a bare file name, and returns why it failed to open, or null
   * @throws UnsatisfiedLinkError if none does, listing every place
   */
  public String find(Function<String, @Nullable String> open) {
    List<String> tried = new ArrayList<>();
    for (Place place : places()) {
      List<String> failures = new ArrayList<>();
      for (String library : place.libraries) {
        String failure = open.apply(library);
        if (failure == null) {
          return library;
        }
        failures.add(failure);
      }
      tried.add(place.description + (failures.isEmpty() ? "" : " " + failures));
    }
    throw new UnsatisfiedLinkError(
        """
        Cuboid found no NVRTC (%s), which it needs to compile CUDA source. It looked in:
        %s
        To get it, run: %s
        Or name its file or folder with -D%s=PATH, which is then the only place tried.\
        """
            .formatted(
                String.join(" or ", FILE_NAMES),
                tried.stream().map(line -> "  " + line).collect(Collectors.joining("\n")),
                INSTALL,
                Settings.NVRTC));
  }

  private List<Place> places() {
    if (!setting.isEmpty()) {
      Path path = Path.of(setting).toAbsolutePath();
      List<String> libraries = Files.isRegularFile(path) ? List.of(path.toString()) : below(path);
      return List.of(new Place(Settings.NVRTC + "=" + path, libraries));
    }
    List<Place> places = new ArrayList<>();
    places.add(variable("CUDA_HOME"));
    places.add(variable("CUDA_PATH"));
    places.add(new Place("the loader's path", FILE_NAMES));
    places.add(variable("CONDA_PREFIX"));
    places.add(variable("VIRTUAL_ENV"));
    Stream.of(
            virtualEnvironmentsOnPath(),
            Stream.of(home.resolve(".cuboid"), home.resolve(".local")),
            Stream.of("usr/local/cuda", "usr/local", "usr").map(root::resolve))
        .flatMap(Function.identity())
        .forEach(prefix -> places.add(new Place(prefix.toString(), below(prefix))));
    return places;
  }

  private Place variable(String name) {
    String value = environment.getOrDefault(name, "");
    return value.isEmpty()
        ? new Place(name + " (not set)", List.of())
        : new Place(name + "=" + value, below(Path.of(value).toAbsolutePath()));
  }

  private Stream<Path> virtualEnvironmentsOnPath() {
    return Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator))
        .map(Path::of)
        .filter(bin -> bin.isAbsolute() && Files.exists(bin.resolveSibling("pyvenv.cfg")))
        .map(bin -> bin.resolve("..").normalize());
  }

  /** The libraries in a prefix itself, then those in its Python packages. */
  private static List<String> below(Path prefix) {
    Stream<Path> packages =
        Stream.of("lib", "lib64")
            .flatMap(lib -> matching(prefix.resolve(lib), "python3*").stream())
            .flatMap(python -> matching(python, "{site,dist}-packages").stream());
    return Stream.concat(Stream.of(prefix), packages)
        .flatMap(folder -> SUBFOLDERS.stream().map(folder::resolve))
        .flatMap(folder -> FILE_NAMES.stream().map(folder::resolve))
        .filter(Files::isRegularFile)
        .map(Path::toString)
        .toList();
  }

  /** A folder's entries that match a glob, in order. One that cannot be read has none. */
  private static List<Path> matching(Path folder, String glob) {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      entries.forEach(found::add);
    } catch (IOException | DirectoryIteratorException unreadable) {
      return List.of();
    }
    return found.stream().sorted().toList();
  }
}
