package dev.cuboid.internal.nvrtc;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;

/**
 * Follows tokens of C++, and estimates how deeply the compiler recurses over them.
 *
 * <p>Brackets are not all that nests. In {@code !!!x}, {@code a = b = c}, {@code a ? b : c ? d :
 * e}, {@code (int) (int) x}, {@code A<A<int>>} and a run of {@code else if}, each step is a level
 * that takes up to 6 KiB of NVRTC's stack. A chain that groups to the left, such as {@code a + b +
 * c}, is parsed in a loop, but makes a deep tree that takes up to 750 bytes a step to walk. Eight
 * such steps count as one level. The items of a braced list and the statements of a block cost
 * nothing.
 */
final class DepthGauge {
  private static final int STEPS_PER_LEVEL = 8;

  /** Binary operators do nest while their precedence rises, which it can do this often. */
  private static final int PRECEDENCES = 10;

  private static final Set<String> STATEMENTS = Set.of("if", "for", "while", "do", "switch");
  private static final Set<String> PREFIX_WORDS =
      Set.of("sizeof", "new", "delete", "throw", "not", "compl");
  private static final Set<String> PREFIX_SIGNS = Set.of("+", "-", "*", "&", "&&", "++", "--");
  private static final Set<String> ASSIGNMENTS =
      Set.of("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=");
  private static final Set<String> TYPE_SIGNS = Set.of("::", "*", "&", "<", ">", ">>");

  /** What is open inside one pair of brackets. */
  private static final class Bracket {
    final int depthOutside;
    boolean mayBeCast;
    int statements;
    int assignments;
    int conditions;
    int angles;
    int prefixes;
    int steps;
    int commas;

    Bracket(int depthOutside, boolean mayBeCast) {
      this.depthOutside = depthOutside;
      this.mayBeCast = mayBeCast;
    }

    int depth() {
      int chain = Math.min(steps, PRECEDENCES) + steps / STEPS_PER_LEVEL;
      return depthOutside + statements + assignments + conditions + angles + prefixes + chain;
    }

    void endOperand() {
      assignments = 0;
      prefixes = 0;
      steps = 0;
    }

    void endExpression() {
      endOperand();
      conditions = 0;
      angles = 0;
      commas = 0;
    }
  }

  private final Deque<Bracket> outer = new ArrayDeque<>();
  private Bracket current = new Bracket(0, false);
  private String previous = ";";
  private boolean afterOperand;
  private int deepest;

  /** Returns the greatest depth so far. */
  int accept(String token) {
    boolean word = TokenizedText.isWord(token);
    if (previous.equals(";") || (previous.equals("}") && (word || token.equals("{")))) {
      current.endExpression();
      current.statements = token.equals("else") ? current.statements : 0;
      afterOperand = false;
    }
    if (!token.equals(")")) {
      current.mayBeCast &=
          word ? !previous.equals("*") && !previous.equals("&") : TYPE_SIGNS.contains(token);
    }
    afterOperand = word ? acceptWord(token) : TokenizedText.isLiteral(token) || acceptSign(token);
    previous = token;
    deepest = Math.max(deepest, current.depth());
    return deepest;
  }

  /** This and the methods below return whether the token ends an operand. */
  private boolean acceptWord(String word) {
    if (STATEMENTS.contains(word)) {
      current.statements++;
    } else if (PREFIX_WORDS.contains(word)) {
      current.prefixes++;
      return false;
    } else if (afterOperand) {
      // An operator may be spelled as a word, such as "and".
      current.steps++;
    }
    return true;
  }

  private boolean acceptSign(String sign) {
    switch (sign) {
      case "(", "[", "{" -> open(sign);
      case ")", "]", "}" -> {
        return close(sign);
      }
      case ";" -> countCommas();
      case "," -> {
        current.commas++;
        if (current.conditions == 0) {
          current.endOperand();
        }
      }
      case "?" -> current.conditions++;
      case ":" -> {
        if (current.conditions > 0) {
          current.conditions--;
          current.assignments++;
        } else {
          // A label, which holds the statement after it.
          current.statements++;
        }
      }
      case "!", "~" -> current.prefixes++;
      default -> {
        return acceptOperator(sign);
      }
    }
    return false;
  }

  private boolean acceptOperator(String sign) {
    if (!afterOperand && PREFIX_SIGNS.contains(sign)) {
      current.prefixes++;
      return false;
    }
    current.prefixes = 0;
    if (ASSIGNMENTS.contains(sign)) {
      current.assignments++;
    } else if (sign.equals("<") && TokenizedText.isWord(previous)) {
      current.angles++;
    } else if ((sign.equals(">") || sign.equals(">>")) && current.angles > 0) {
      current.angles = Math.max(0, current.angles - sign.length());
    } else {
      current.steps++;
    }
    return sign.equals("++") || sign.equals("--");
  }

  private void open(String sign) {
    if (afterOperand && !sign.equals("{")) {
      current.steps++;
    }
    outer.push(current);
    current = new Bracket(current.depth() + 1, sign.equals("(") && !afterOperand);
  }

  private boolean close(String sign) {
    if (!sign.equals("}")) {
      countCommas();
    }
    if (outer.isEmpty()) {
      return true;
    }
    boolean cast = current.mayBeCast;
    current = outer.pop();
    current.prefixes += cast ? 1 : 0;
    return !cast;
  }

  /** Commas may be operators, unless they turn out to be those of a braced list. */
  private void countCommas() {
    deepest = Math.max(deepest, current.depth() + current.commas / STEPS_PER_LEVEL);
  }
}
