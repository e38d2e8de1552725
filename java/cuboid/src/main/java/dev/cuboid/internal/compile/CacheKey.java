package dev.cuboid.internal.compile;

import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.nvrtc.NvrtcLibrary;
import dev.cuboid.internal.nvrtc.Source;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names everything that a compilation's result depends on.
 *
 * <p>NVRTC does not say which files it read, so this takes in every file that any mention of an
 * include could mean, in any folder that might be searched. Too many files cost only time.
 */
final class CacheKey {
  private static final Pattern OPTION =
      Pattern.compile("(--include-path|-I|--pre-include|-include)[= ]?(.*)");
  private static final Pattern MENTION =
      Pattern.compile("include(?:_next)?\\s*+\\(?+\\s*+[\"<]([^\">\\r\\n]++)");

  /** An include whose name a macro may give. */
  private static final Pattern COMPUTED_INCLUDE =
      Pattern.compile("#[ \\t]*+include(?:_next)?+[ \\t]*+[^\"<]");

  private static final List<String> CLOCKS = List.of("__TIME__", "__DATE__", "__TIMESTAMP__");
  private static final Path WORKING_FOLDER = Path.of("").toAbsolutePath();

  private record Text(String content, Path folder) {}

  private final Digest digest = new Digest();
  private final List<Path> searchPath = new ArrayList<>(List.of(WORKING_FOLDER));
  private final Deque<Text> unread = new ArrayDeque<>();
  private final Set<Path> seen = new HashSet<>();

  private CacheKey() {}

  /** Returns nothing if the result depends on more than can be told without compiling. */
  static Optional<String> of(Source source, Architecture architecture) {
    CacheKey key = new CacheKey();
    try {
      key.addCompiler(architecture);
      key.addSource(source);
      return key.addIncludedFiles()
          ? Optional.of(HexFormat.of().formatHex(key.digest.finish()))
          : Optional.empty();
    } catch (IOException | InvalidPathException unreadable) {
      return Optional.empty();
    }
  }

  private void addCompiler(Architecture architecture) {
    NvrtcLibrary nvrtc = NvrtcLibrary.load();
    // NVRTC does not tell its patch level, which its file stands in for.
    File library = new File(nvrtc.location());
    digest.add(nvrtc + " " + library.length() + " " + library.lastModified() + " " + architecture);
    digest.add(BinaryCodec.FORMAT).add(Headers.SIGNATURE_PROBE);
  }

  private void addSource(Source source) {
    digest.add(source.name()).addAll(source.options()).addAll(source.nameExpressions());
    addText(source.name(), source.text());
    new TreeMap<>(source.headers()).forEach(this::addText);
    List<String> options = source.options();
    for (int i = 0; i < options.size(); i++) {
      unread.add(new Text(options.get(i), WORKING_FOLDER));
      Matcher option = OPTION.matcher(options.get(i).strip());
      if (option.matches()) {
        boolean valueFollows = option.group(2).isEmpty() && i + 1 < options.size();
        String value = (valueFollows ? options.get(i + 1) : option.group(2)).strip();
        if (option.group(1).endsWith("include")) {
          unread.add(new Text("#include <" + value + ">", WORKING_FOLDER));
        } else {
          searchPath.add(WORKING_FOLDER.resolve(value));
        }
      }
    }
  }

  private void addText(String name, String content) {
    digest.add(name).add(content);
    unread.add(new Text(content, WORKING_FOLDER.resolve(name).resolveSibling(".")));
  }

  private boolean addIncludedFiles() throws IOException {
    for (Text text; (text = unread.poll()) != null; ) {
      String content = text.content();
      if (CLOCKS.stream().anyMatch(content::contains) || COMPUTED_INCLUDE.matcher(content).find()) {
        return false;
      }
      for (Matcher mention = MENTION.matcher(content); mention.find(); ) {
        addFile(text.folder().resolve(mention.group(1)));
        for (Path folder : searchPath) {
          addFile(folder.resolve(mention.group(1)));
        }
      }
    }
    return true;
  }

  private void addFile(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return;
    }
    // Only the folder is resolved: a link's own neighbours are the ones that it includes.
    Path folder = file.resolveSibling(".").toRealPath();
    Path place = folder.resolve(file.getFileName());
    digest.add(file.toString()).add(place.toString());
    if (seen.add(place)) {
      byte[] bytes = Files.readAllBytes(place);
      digest.add(bytes);
      unread.add(new Text(Source.decode(bytes), folder));
    }
  }
}
