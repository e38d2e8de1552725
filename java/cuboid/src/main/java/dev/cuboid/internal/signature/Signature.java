package dev.cuboid.internal.signature;

import dev.cuboid.Extent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one kernel of a module takes.
 *
 * @param symbol its name in the module, which C++ may have mangled
 * @param requiredBlock the only block that it can be launched with, if it says so
 */
public record Signature(String symbol, List<Parameter> parameters, @Nullable Extent requiredBlock) {

  public Signature {
    parameters = List.copyOf(parameters);
  }

  /** The size of all parameters, with no padding at the end. */
  public int bytes() {
    return parameters.isEmpty() ? 0 : parameters.get(parameters.size() - 1).end();
  }
}
