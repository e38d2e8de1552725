package dev.cuboid.internal.compile;

import dev.cuboid.ElementType;
import dev.cuboid.internal.nvrtc.Source;
import dev.cuboid.internal.signature.Element;
import dev.cuboid.internal.signature.Field;
import dev.cuboid.internal.signature.Kind;
import dev.cuboid.internal.signature.Layout;
import dev.cuboid.internal.signature.Parameter;
import dev.cuboid.internal.signature.Signature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Asks the compiler for the true types of kernels' parameters and of variables; see
 * signature_probe.cuh.
 */
final class SignatureProbe {
  private static final String HEADER = "cuboid_signature_probe.cuh";
  private static final Pattern CODE = Pattern.compile("Li(\\d+)E");

  private SignatureProbe() {}

  /** Adds to the end of the text, so that its lines keep their numbers. */
  static Source addTo(Source source, List<String> expressions) {
    String text = source.text() + "\n\n#include <" + HEADER + ">\n";
    return new Source(
            source.name(), text, source.headers(), source.options(), source.nameExpressions())
        .withHeader(HEADER, Headers.SIGNATURE_PROBE)
        .withNameExpressions(expressions);
  }

  /** Whether this is one of the empty kernels that the expressions instantiate. */
  static boolean isProbe(Signature kernel) {
    return kernel.symbol().startsWith("_ZN12cuboid_probe9signatureI");
  }

  static String expressionFor(String kernel) {
    return "cuboid_probe::signature<cuboid_probe::Describe<decltype(%s)>::Codes>"
        .formatted(addressOf(kernel));
  }

  /** An instantiation may have been given as an address already. */
  static String addressOf(String kernel) {
    return kernel.strip().startsWith("&") ? kernel : "&" + kernel;
  }

  static String expressionForVariable(String name) {
    return "cuboid_probe::signature<cuboid_probe::Variable<decltype(::" + name + ")>::Codes>";
  }

  /** Adds the types in the lowered name of a kernel's expression to what its PTX says. */
  static Signature refine(Signature kernel, String lowered) {
    PrimitiveIterator.OfInt codes = codesIn(lowered);
    List<Parameter> parameters = new ArrayList<>();
    for (Parameter parameter : kernel.parameters()) {
      if (!codes.hasNext()) {
        return kernel;
      }
      parameters.add(withType(parameter, codes));
    }
    return kernel.withParameters(parameters);
  }

  /** The type in the lowered name of a variable's expression: for an array, an element's. */
  static Parameter variableType(String lowered) {
    PrimitiveIterator.OfInt codes = codesIn(lowered);
    Parameter type = withType(new Parameter(0, codes.nextInt(), Kind.UNKNOWN), codes);
    if (type.kind() == Kind.STRUCT) {
      return type;
    }
    List<Field> itself = Arrays.stream(Field.values()).filter(type::takes).limit(1).toList();
    return type.withType(type.kind(), type.element(), layoutOf(itself, type.size()));
  }

  private static PrimitiveIterator.OfInt codesIn(String lowered) {
    return CODE.matcher(lowered)
        .results()
        .mapToInt(code -> Integer.parseInt(code.group(1)))
        .iterator();
  }

  @SuppressWarnings("EnumOrdinal") // The probe numbers each enum in its order of declaration.
  private static Parameter withType(Parameter parameter, PrimitiveIterator.OfInt codes) {
    Kind kind = Kind.values()[codes.nextInt()];
    int type = codes.nextInt();
    Element element =
        new Element(
            type == 0 ? null : ElementType.values()[type - 1],
            codes.nextInt(),
            codes.nextInt(),
            codes.nextInt(),
            codes.nextInt() == 1,
            "");
    List<Field> fields = new ArrayList<>();
    for (int count = codes.nextInt(); count > 0; count--) {
      fields.add(Field.values()[codes.nextInt() - 1]);
    }
    return parameter.withType(kind, element, layoutOf(fields, parameter.size()));
  }

  /** The probe sees no offsets, so fields that do not explain the size are a guess, and dropped. */
  private static @Nullable Layout layoutOf(List<Field> fields, int size) {
    Layout layout = Layout.of(fields);
    return layout.size() == size ? layout.enforced() : null;
  }
}
