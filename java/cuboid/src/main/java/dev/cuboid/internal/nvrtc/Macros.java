package dev.cuboid.internal.nvrtc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Expands macros well enough to tell how deeply their result nests. It pastes no tokens, and takes
 * the longest definition of a name wherever that stands.
 */
final class Macros {
  /** Bounds the time that a source's expansions take. Any further macro is left as it is. */
  private static final long MOST_STEPS = 20_000_000;

  private record Definition(boolean takesArguments, List<String> parameters, List<String> body) {}

  /** The macros whose expansion made a token. The token is not expanded as one of those again. */
  private record Origin(String macro, @Nullable Origin outer) {}

  private record Token(String text, @Nullable Origin origin) {}

  private final Map<String, Definition> definitions = new HashMap<>();
  private long steps;

  /** Takes the tokens of any directive, and keeps it if it is a definition. */
  void learn(List<String> directive) {
    if (directive.size() < 2 || !directive.get(0).equals("define")) {
      return;
    }
    int end = directive.indexOf(")");
    boolean takesArguments = end > 2 && directive.get(2).equals(TokenizedText.PARAMETERS);
    List<String> parameters =
        directive.subList(2, takesArguments ? end : 2).stream()
            .map(token -> token.equals("...") ? "__VA_ARGS__" : token)
            .filter(TokenizedText::isWord)
            .toList();
    List<String> body = directive.subList(takesArguments ? end + 1 : 2, directive.size());
    definitions.merge(
        directive.get(1),
        new Definition(takesArguments, parameters, body),
        (first, second) -> first.body.size() > second.body.size() ? first : second);
  }

  /** Hands on the tokens that a text expands to. */
  void expand(List<String> text, Consumer<String> result) {
    Deque<Token> pending = new ArrayDeque<>();
    text.forEach(token -> pending.add(new Token(token, null)));
    for (Token token; (token = pending.poll()) != null; ) {
      Definition macro = definitions.get(token.text);
      boolean isCalled = !pending.isEmpty() && pending.element().text.equals("(");
      if (macro == null || (macro.takesArguments && !isCalled) || !mayExpand(token)) {
        result.accept(token.text);
      } else {
        substitute(macro, new Origin(token.text, token.origin), pending);
      }
    }
  }

  private boolean mayExpand(Token token) {
    for (Origin origin = token.origin; origin != null; origin = origin.outer) {
      if (++steps > MOST_STEPS || origin.macro.equals(token.text)) {
        return false;
      }
    }
    return steps <= MOST_STEPS;
  }

  /** Puts the body, with the arguments in it, at the front of what is still to be read. */
  private void substitute(Definition macro, Origin origin, Deque<Token> pending) {
    List<List<Token>> arguments =
        macro.takesArguments ? takeArguments(macro.parameters.size(), pending) : List.of();
    for (int i = macro.body.size() - 1; i >= 0 && steps <= MOST_STEPS; i--) {
      String text = macro.body.get(i);
      int parameter = macro.parameters.indexOf(text);
      List<Token> tokens =
          parameter >= 0 && parameter < arguments.size()
              ? arguments.get(parameter)
              : List.of(new Token(text, origin));
      steps += tokens.size();
      for (int j = tokens.size() - 1; j >= 0; j--) {
        pending.push(tokens.get(j));
      }
    }
  }

  /** The last argument takes all that remain, as a variadic one does. */
  private List<List<Token>> takeArguments(int count, Deque<Token> pending) {
    List<List<Token>> arguments = new ArrayList<>(List.of(new ArrayList<>()));
    pending.remove();
    int depth = 0;
    for (Token token; (token = pending.poll()) != null; steps++) {
      depth += token.text.equals("(") ? 1 : token.text.equals(")") ? -1 : 0;
      if (depth < 0) {
        break;
      } else if (depth == 0 && token.text.equals(",") && arguments.size() < count) {
        arguments.add(new ArrayList<>());
      } else {
        arguments.get(arguments.size() - 1).add(token);
      }
    }
    return arguments;
  }
}
