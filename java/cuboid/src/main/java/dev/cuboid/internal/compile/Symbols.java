package dev.cuboid.internal.compile;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recovers the name that a kernel has in its source. */
public final class Symbols {
  private static final Pattern START = Pattern.compile("_Z(N?)L?");
  private static final Pattern LENGTH = Pattern.compile("L?([1-9]\\d{0,3})");

  private Symbols() {}

  /**
   * Returns "filters::blur" for {@code _ZN7filters4blurEPf}. A symbol that is not mangled, or that
   * is a template's, is returned as it is.
   */
  public static String sourceName(String symbol) {
    Matcher start = START.matcher(symbol);
    if (!start.lookingAt()) {
      return symbol;
    }
    boolean nested = !start.group(1).isEmpty();
    List<String> names = new ArrayList<>();
    Matcher length = LENGTH.matcher(symbol);
    int at = start.end();
    do {
      if (!length.region(at, symbol.length()).lookingAt()) {
        return symbol;
      }
      at = length.end() + Integer.parseInt(length.group(1));
      if (at >= symbol.length()) {
        return symbol;
      }
      names.add(symbol.substring(length.end(), at));
    } while (nested && symbol.charAt(at) != 'E');
    names.removeIf(name -> name.startsWith("_GLOBAL__N") || name.startsWith("_INTERNAL_"));
    return symbol.charAt(at) == 'I' || names.isEmpty() ? symbol : String.join("::", names);
  }
}
