package dev.cuboid.samples;

import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Takes a command's arguments in turn. A mistake is an {@link IllegalArgumentException}. */
public final class Arguments {
  private final String usage;
  private final List<String> words;
  private int taken;

  /** {@code usage} ends the message of every mistake. */
  public Arguments(String usage, List<String> words) {
    this.usage = usage;
    this.words = words;
  }

  public boolean hasMore() {
    return taken < words.size();
  }

  public String word(String name) {
    if (!hasMore()) {
      throw mistake(name + " is missing");
    }
    return words.get(taken++);
  }

  public int wholeNumber(String name) {
    return Integer.parseInt(matching(name, "[0-9]{1,9}", "a whole number"));
  }

  public double decimal(String name) {
    return Double.parseDouble(matching(name, "[0-9]*\\.?[0-9]+", "a number such as 1.5"));
  }

  public Extent extent() {
    return new Extent(wholeNumber("WIDTH"), wholeNumber("HEIGHT"), wholeNumber("DEPTH"));
  }

  public ElementType type() {
    String text = word("TYPE");
    String names = Arrays.toString(ElementType.values()).toLowerCase(Locale.ROOT);
    return Arrays.stream(ElementType.values())
        .filter(type -> type.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(() -> mistake("TYPE is \"%s\", but must be one of %s".formatted(text, names)));
  }

  public IllegalArgumentException mistake(String what) {
    return new IllegalArgumentException(what + "\nusage: " + usage);
  }

  private String matching(String name, String pattern, String expected) {
    String text = word(name);
    if (!text.matches(pattern)) {
      throw mistake("%s is \"%s\", but must be %s".formatted(name, text, expected));
    }
    return text;
  }
}
