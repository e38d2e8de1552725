package dev.cuboid.internal.compile;

import dev.cuboid.internal.signature.Parameter;
import dev.cuboid.internal.signature.Signature;
import java.util.List;
import java.util.Map;

/**
 * What the driver can load, and what is known of it.
 *
 * @param image PTX, a cubin or a fatbin
 * @param kernels empty if only the driver can tell
 * @param loweredNames symbols by the expressions that the user asked to have instantiated
 * @param variables the types that are known, by name; for an array, that of one element
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy on each read.
public record Binary(
    byte[] image,
    String log,
    List<Signature> kernels,
    Map<String, String> loweredNames,
    Map<String, Parameter> variables) {

  /** For one whose variables are not known. */
  public Binary(
      byte[] image, String log, List<Signature> kernels, Map<String, String> loweredNames) {
    this(image, log, kernels, loweredNames, Map.of());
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
    String symbol = symbolFor(name);
    List<Signature> exact = kernels.stream().filter(it -> it.symbol().equals(symbol)).toList();
    return exact.isEmpty()
        ? kernels.stream().filter(it -> nameOf(it).equals(name)).toList()
        : exact;
  }

  public String symbolFor(String name) {
    return loweredNames.getOrDefault(name, name);
  }
}
