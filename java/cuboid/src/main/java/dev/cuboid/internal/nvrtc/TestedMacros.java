package dev.cuboid.internal.nvrtc;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The standard limits and versions that a source names in its preprocessor directives.
 *
 * <p>The {@link StandInHeaders} lack most of them. In code a missing macro is an error, which leads
 * {@link TwoAttempts} on to the whole library. But {@code #if UINTPTR_MAX > 0xffffffffu} takes a
 * missing macro for zero, and compiles the wrong branch. So the stand-ins gain exactly those macros
 * that a directive names, unless the source defines them itself. Every directive counts, since an
 * {@code #if} can reach a macro through the source's own {@code #define}.
 */
final class TestedMacros {
  /** Comes ahead of the source, since nvcc declares {@code <climits>} with no include. */
  private static final String IMPLICIT = "tested-limits.h";

  private static final Pattern NAME = Pattern.compile("\\b[A-Z][A-Z0-9_]*+\\b");
  private static final Pattern DIRECTIVE = Pattern.compile("(?m)^\uFEFF?[ \\t]*+#.*+");
  private static final Pattern DEFINITION =
      Pattern.compile("(?m)^[ \\t]*+#[ \\t]*+define[ \\t]++(\\w++).*");
  private static final Pattern CONDITION = Pattern.compile("#(?:if|else|endif).*");

  /** For each stand-in, the text that has the definitions which it lacks. */
  private static final Map<String, String> DEFINITIONS =
      Map.of(
          IMPLICIT,
          BundledHeaders.read("basic-limits.h") + BundledHeaders.read("whole-limits.h"),
          "basic-stdint.h",
          IntegerMacros.ofStdint(),
          "basic-float.h",
          BundledHeaders.read("whole-float.h"),
          "cuda.h",
          BundledHeaders.read("basic-cuda.h"));

  private final SortedSet<String> names = new TreeSet<>();

  TestedMacros(Source source) {
    List<String> texts =
        Stream.concat(source.texts(), IncludedFile.usersOf(source).stream().map(IncludedFile::text))
            .map(text -> text.replace("\\\r\n", "").replace("\\\n", ""))
            .toList();
    Set<String> own = matches(DEFINITION, texts.stream()).map(it -> it.group(1)).collect(toSet());
    List<MatchResult> definitions = matches(DEFINITION, DEFINITIONS.values().stream()).toList();
    Stream<String> lines = matches(DIRECTIVE, texts.stream()).map(MatchResult::group);
    // One limit may be spelled through another, so each round looks at the definitions last added.
    for (Set<String> wanted = namesIn(lines); !wanted.isEmpty(); ) {
      Set<String> round = wanted;
      List<MatchResult> added =
          definitions.stream()
              .filter(it -> round.contains(it.group(1)))
              .filter(it -> !own.contains(it.group(1)) && !names.contains(it.group(1)))
              .toList();
      added.forEach(it -> names.add(it.group(1)));
      wanted = namesIn(added.stream().map(MatchResult::group));
    }
  }

  boolean isEmpty() {
    return names.isEmpty();
  }

  /** Adds the stand-ins, with the definitions of these macros. */
  Source addWithStandIns(Source source) {
    if (isEmpty()) {
      return StandInHeaders.addTo(source, StandInHeaders.TEXTS);
    }
    Map<String, String> texts = new HashMap<>(StandInHeaders.TEXTS);
    DEFINITIONS.forEach(
        (header, text) ->
            texts.merge(header, text.lines().map(this::keep).collect(joining()), String::concat));
    return StandInHeaders.addTo(source, texts).withOptions(List.of("--pre-include=" + IMPLICIT));
  }

  /** Adds the plain stand-ins, and a warning that these macros are missing from them. */
  Source addWarningWithStandIns(Source source) {
    String warning =
        "#warning The source does not compile with the standard values of %s, so they may count as undefined\n"
            .formatted(String.join(", ", names));
    return StandInHeaders.addTo(source, StandInHeaders.TEXTS)
        .withHeader(IMPLICIT, warning)
        .withOptions(List.of("--pre-include=" + IMPLICIT));
  }

  /** Keeps the wanted definitions, and the conditions that choose between them. */
  private String keep(String line) {
    Matcher definition = DEFINITION.matcher(line);
    if (definition.matches() && names.contains(definition.group(1))) {
      // An option may have defined it.
      return "#ifndef " + definition.group(1) + "\n" + line + "\n#endif\n";
    }
    return CONDITION.matcher(line).matches() ? line + "\n" : "";
  }

  private static Set<String> namesIn(Stream<String> lines) {
    return matches(NAME, lines).map(MatchResult::group).collect(toSet());
  }

  private static Stream<MatchResult> matches(Pattern pattern, Stream<String> texts) {
    return texts.flatMap(text -> pattern.matcher(text).results());
  }
}
