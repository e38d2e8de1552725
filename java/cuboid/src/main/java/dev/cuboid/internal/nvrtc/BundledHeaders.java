package dev.cuboid.internal.nvrtc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** The headers that lie in the jar beside this class. */
public final class BundledHeaders {
  private BundledHeaders() {}

  public static String read(String name) {
    try (InputStream stream = BundledHeaders.class.getResourceAsStream(name)) {
      return new String(Objects.requireNonNull(stream, name).readAllBytes(), UTF_8);
    } catch (IOException exception) {
      throw new UncheckedIOException(exception);
    }
  }

  /** Includes a header ahead of the text, whose line numbers stay as they are. */
  static Source preInclude(Source source, String name) {
    return source.withHeader(name, read(name)).withOptions(List.of("--pre-include=" + name));
  }
}
