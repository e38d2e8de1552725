package dev.cuboid.internal.nvrtc;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what to add when NVRTC cannot open a header. */
public final class MissingHeader {
  private static final Pattern ERROR =
      Pattern.compile("(?:cannot|could not) open source file \"([^\"]+)\"");

  /** The standard and system headers that files with both kinds of code tend to include. */
  private static final Pattern FOR_THE_HOST =
      Pattern.compile(
          "[iofs]+stream|iomanip|string|vector|list|deque|queue|(unordered_)?(map|set)|random"
              + "|thread|mutex|stdexcept|exception|(unistd|windows|pthread)\\.h|sys/.*");

  private MissingHeader() {}

  /**
   * Returns whole sentences, or an empty string if the log is about something else.
   *
   * @param folders those of NVIDIA's headers that were searched
   */
  public static String advice(String log, NvrtcLibrary nvrtc, List<Path> folders) {
    Matcher error = ERROR.matcher(log);
    if (!error.find()) {
      return "";
    }
    String name = error.group(1);
    if (FOR_THE_HOST.matcher(name).matches()) {
      return ("<%s> is for host code, which NVRTC does not compile. Put it, and the code that uses"
              + " it, inside #ifndef __CUDACC_RTC__.")
          .formatted(name);
    }
    Optional<HeaderSet> set =
        StandardHeaders.isFromLibcudacxx(name) ? Optional.of(HeaderSet.CCCL) : HeaderSet.of(name);
    return set.map(it -> aboutNvidias(name, it, nvrtc, folders))
        .orElse(
            "To include %s, name its folder with the option -IFOLDER, or compile a file that lies beside it."
                .formatted(name));
  }

  private static String aboutNvidias(
      String name, HeaderSet set, NvrtcLibrary nvrtc, List<Path> folders) {
    Optional<Path> installed = folders.stream().filter(set::isIn).findFirst();
    if (installed.isPresent()) {
      return "NVIDIA's headers in %s have no %s. Check its name, or use a newer CUDA."
          .formatted(installed.get(), name);
    }
    String jar =
        set == HeaderSet.NUMBERS || set == HeaderSet.CCCL
            ? "Add the dependency %s, which has it and NVRTC 12.9 and is used unless -Dcuboid.nvrtc or CUDA_HOME has an NVRTC. Or set"
                .formatted(NvrtcSearch.ARTIFACT)
            : "NVIDIA's licence keeps it out of Cuboid's jars. Set";
    return ("%s needs NVIDIA's headers for CUDA %d, and none beside NVRTC %s (%s) or elsewhere have"
            + " it. %s CUDA_HOME to a CUDA toolkit, or run:\n  %s")
        .formatted(name, nvrtc.major(), nvrtc.version(), nvrtc.location(), jar, pip(nvrtc));
  }

  /**
   * The wheels all share the folder "nvidia", which pip replaces as a whole in a target. So the
   * command names every one, NVRTC's own included.
   */
  private static String pip(NvrtcLibrary nvrtc) {
    String suffix = nvrtc.major() == 12 ? "-cu12" : "";
    String wheels =
        Stream.of("nvrtc", "runtime", "cccl", nvrtc.major() == 12 ? "nvcc" : "crt")
            .map(part -> "\"nvidia-cuda-%s%s==%s.*\" ".formatted(part, suffix, nvrtc.version()))
            .collect(Collectors.joining());
    return "pip install --upgrade --no-deps --target ~/.cuboid "
        + wheels
        + "nvidia-curand"
        + suffix;
  }
}
