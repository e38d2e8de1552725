package dev.cuboid.internal.compile;

import dev.cuboid.ElementType;
import dev.cuboid.internal.nvrtc.Source;
import dev.cuboid.internal.signature.Element;
import dev.cuboid.internal.signature.Field;
import dev.cuboid.internal.signature.Kind;
import dev.cuboid.internal.signature.Parameter;
import dev.cuboid.internal.signature.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.regex.Pattern;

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
    String address = kernel.strip().startsWith("&") ? kernel : "&" + kernel;
    return "cuboid_probe::signature<cuboid_probe::Describe<decltype(" + address + ")>::Codes>";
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
    return new Signature(kernel.symbol(), parameters, kernel.requiredBlock());
  }

  /** The type in the lowered name of a variable's expression: for an array, an element's. */
  static Parameter variableType(String lowered) {
    PrimitiveIterator.OfInt codes = codesIn(lowered);
    return withType(new Parameter(0, codes.nextInt(), Kind.UNKNOWN), codes);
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
            codes.nextInt());
    List<Field> fields = new ArrayList<>();
    for (int count = codes.nextInt(); count > 0; count--) {
      fields.add(Field.values()[codes.nextInt() - 1]);
    }
    return parameter.withType(kind, element, fields);
  }
}
