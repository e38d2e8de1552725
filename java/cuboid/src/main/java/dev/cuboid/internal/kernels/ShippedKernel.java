package dev.cuboid.internal.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Names a kernel in the jar's PTX, with the values of its baked parameters. The generated classes
 * of this package make these.
 *
 * @param architecture the lowest compute capability that it runs on, as 10 × major + minor
 * @param baked the first arguments of every launch
 */
public record ShippedKernel(String module, String function, int architecture, List<Integer> baked) {
  private static final String ENTRY = "\n.visible .entry ";
  private static final String END = "\n}\n";

  /**
   * Returns PTX with this kernel alone, which the driver compiles sooner than the whole module.
   *
   * <p>Each instruction that loads a baked parameter is replaced by one that gives its value, and
   * the driver's compiler then folds what depends on it. Launches still pass the values, so a load
   * that is not recognised here is slower, and right all the same.
   */
  public byte[] ptx() {
    String whole = readText(module + ".ptx");
    StringBuilder kept = new StringBuilder();
    int at = 0;
    for (int start; (start = whole.indexOf(ENTRY, at)) >= 0; ) {
      int end = whole.indexOf(END, start) + END.length() - 1;
      kept.append(whole, at, start);
      if (whole.startsWith(function + "(", start + ENTRY.length())) {
        kept.append(bake(whole.substring(start, end)));
      }
      at = end;
    }
    return kept.append(whole, at, whole.length()).toString().getBytes(UTF_8);
  }

  private String bake(String entry) {
    return Pattern.compile("ld\\.param\\.[us]32\\s+(%r\\d+), \\[" + function + "_param_(\\d+)];")
        .matcher(entry)
        .replaceAll(
            load -> {
              int index = Integer.parseInt(load.group(2));
              return index < baked.size() ? "mov.b32 $1, " + baked.get(index) + ";" : "$0";
            });
  }

  /** Reads PTX, or one of the headers of src/main/cuda, from the jar. */
  public static String readText(String name) {
    try (InputStream stream = ShippedKernel.class.getResourceAsStream(name)) {
      if (stream == null) {
        throw new IllegalStateException("Cuboid's jar lacks dev/cuboid/internal/kernels/" + name);
      }
      return new String(stream.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot read " + name + " from Cuboid's jar", failure);
    }
  }
}
