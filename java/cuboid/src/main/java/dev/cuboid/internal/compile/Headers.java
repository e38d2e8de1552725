package dev.cuboid.internal.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cuboid.internal.nvrtc.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The CUDA C++ that ships in the jar. */
public final class Headers {
  public static final String NAME = "cuboid.cuh";

  /** With the generated structs in place of their include, so that it stands alone. */
  public static final String CUBOID =
      read(NAME).replace("#include \"cuboid_view.h\"", read("cuboid_view.h").strip());

  static final String SIGNATURE_PROBE = read("signature_probe.cuh");

  private Headers() {}

  /** Lets a source include cuboid.cuh. */
  public static Source addTo(Source source) {
    return source.headers().containsKey(NAME) ? source : source.withHeader(NAME, CUBOID);
  }

  private static String read(String name) {
    try (InputStream text = Headers.class.getResourceAsStream("/dev/cuboid/" + name)) {
      if (text == null) {
        throw new IOException("Cuboid's jar lacks dev/cuboid/" + name);
      }
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
