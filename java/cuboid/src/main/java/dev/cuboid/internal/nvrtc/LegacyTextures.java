package dev.cuboid.internal.nvrtc;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives {@code texture<>} and {@code surface<>} back to the sources that use them. */
public final class LegacyTextures {
  private static final String HEADER = "legacy-textures.cuh";

  private static final Pattern USED =
      Pattern.compile("\\b(?:texture|surface)\\s*<[^;{}()]{1,200}>\\s*[&\\w]");

  /** Such a source has a type of its own by that name, or carries our header already. */
  private static final Pattern DEFINED =
      Pattern.compile("\\b(?:struct|class)\\s+(?:texture|surface)\\s*[{:;]|CUBOID_LEGACY_TEXTURES");

  private LegacyTextures() {}

  public static String header() {
    return BundledHeaders.read(HEADER);
  }

  /** Returns the source itself, unless it or something that it includes needs the header. */
  public static Source applyTo(Source source) {
    List<String> texts =
        Stream.concat(source.texts(), IncludedFile.allOf(source).stream().map(IncludedFile::text))
            .toList();
    boolean needed =
        texts.stream().anyMatch(USED.asPredicate())
            && texts.stream().noneMatch(DEFINED.asPredicate());
    return needed ? BundledHeaders.preInclude(source, HEADER) : source;
  }
}
