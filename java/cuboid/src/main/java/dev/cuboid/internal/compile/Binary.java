package dev.cuboid.internal.compile;

import dev.cuboid.internal.signature.Parameter;
import dev.cuboid.internal.signature.Signature;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the driver can load, and what is known of it.
 *
 * @param image PTX, a cubin or a fatbin
 * @param kernels empty if only the driver can tell
 * @param loweredNames symbols by the expressions that the user asked to have instantiated
 * @param globals the symbols of its variables and references; empty if only the driver can tell
 * @param variables the types that are known, by symbol; for an array, that of one element
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy on each read.
public record Binary(
    byte[] image,
    String log,
    List<Signature> kernels,
    Map<String, String> loweredNames,
    List<String> globals,
    Map<String, Parameter> variables) {

  /** For an image, such as a cubin or a fatbin, of which nothing is known. */
  static Binary opaque(byte[] image) {
    return new Binary(image, "", List.of(), Map.of(), List.of(), Map.of());
  }

  Binary withTypes(List<Signature> typedKernels, Map<String, Parameter> typedVariables) {
    return new Binary(image, log, typedKernels, loweredNames, globals, typedVariables);
  }

  /** Those of all parameters and variables. */
  Stream<Parameter> types() {
    return Stream.concat(
        kernels.stream().flatMap(kernel -> kernel.parameters().stream()),
        variables.values().stream());
  }

  Binary withLog(String text) {
    return new Binary(image, text, kernels, loweredNames, globals, variables);
  }

  /** What is worth keeping once the driver has the code. */
  public Binary withoutImage() {
    return new Binary(new byte[0], log, kernels, loweredNames, globals, variables);
  }

  /** The name to show for a kernel, which also finds it unless it is overloaded. */
  public String nameOf(Signature kernel) {
    return loweredNames.entrySet().stream()
        .filter(name -> name.getValue().equals(kernel.symbol()))
        .map(Map.Entry::getKey)
        .sorted()
        .findFirst()
        .orElseGet(() -> Symbols.sourceName(kernel.symbol()));
  }

  /** The kernels that go by a symbol, an instantiation or a name in the source. */
  public List<Signature> find(String name) {
    String symbol = loweredNames.getOrDefault(name, name);
    List<Signature> exact = kernels.stream().filter(it -> it.symbol().equals(symbol)).toList();
    return exact.isEmpty()
        ? kernels.stream().filter(it -> nameOf(it).equals(name)).toList()
        : exact;
  }

  /** The symbol of a variable or a reference, from its symbol, its instantiation or its name. */
  public String globalSymbol(String given) {
    String lowered = loweredNames.getOrDefault(given, loweredNames.get("&" + given));
    if (lowered != null) {
      return lowered;
    }
    String name = given.startsWith("::") ? given.substring(2) : given;
    String usual = Symbols.ofVariable(name);
    if (globals.contains(usual)) {
      return usual;
    }
    // What is static or in an unnamed namespace has a symbol that cannot be worked out.
    return globals.stream()
        .filter(symbol -> Symbols.sourceName(symbol).equals(name))
        .findFirst()
        .orElse(usual);
  }
}
