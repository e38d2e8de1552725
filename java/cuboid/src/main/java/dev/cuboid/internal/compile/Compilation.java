package dev.cuboid.internal.compile;

import dev.cuboid.internal.Settings;
import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.nvrtc.Compiled;
import dev.cuboid.internal.nvrtc.CudaCompiler;
import dev.cuboid.internal.nvrtc.LegacyTextures;
import dev.cuboid.internal.nvrtc.NvrtcException;
import dev.cuboid.internal.nvrtc.Source;
import dev.cuboid.internal.nvrtc.TwoAttempts;
import dev.cuboid.internal.signature.Parameter;
import dev.cuboid.internal.signature.Signature;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Compiles twice: to PTX, which names the kernels whatever macros made them, and then for the
 * device, with a probe of each kernel's parameter types and of each variable's type. What the probe
 * cannot tell, such as the offsets in a struct with padding, takes a {@link TypeSurvey} as well.
 */
public final class Compilation {
  private Compilation() {}

  /** Looks in the cache first. Throws {@link NvrtcException} if the source does not compile. */
  public static Binary run(Source given, Architecture architecture) {
    Source source = Headers.addTo(given);
    return throughCache(
        () -> CacheKey.of("with types", source, architecture),
        /* rebuild= */ false,
        () -> compile(source, architecture));
  }

  /**
   * Compiles once, for a caller that needs no types. The source's own cuboid.cuh comes before ours.
   *
   * @param rebuild whether to compile even if the cache has the result, and to replace that
   */
  public static byte[] imageOf(Source given, Architecture architecture, boolean rebuild) {
    Source source = given.withDefaultHeader(Headers.NAME, Headers.CUBOID);
    return throughCache(
            () -> CacheKey.of("image", source, architecture),
            rebuild,
            () -> Binary.opaque(TwoAttempts.compile(source, architecture).compiled().image()))
        .image();
  }

  private static Binary throughCache(
      Supplier<Optional<String>> currentKey, boolean rebuild, Supplier<Binary> compiler) {
    Optional<Path> folder = Settings.cacheFolder();
    Optional<String> key = folder.isPresent() ? currentKey.get() : Optional.empty();
    if (key.isEmpty()) {
      return compiler.get();
    }
    DiskCache cache = new DiskCache(folder.orElseThrow(), Settings.cacheBytes());
    Optional<Binary> cached = rebuild ? Optional.empty() : cache.get(key.get());
    if (cached.isPresent()) {
      return cached.get();
    }
    Binary binary = compiler.get();
    // A file may have been saved meanwhile, and then the result belongs to neither key.
    if (key.equals(currentKey.get())) {
      cache.put(key.get(), binary);
    }
    return binary;
  }

  private static Binary compile(Source given, Architecture architecture) {
    TwoAttempts first =
        TwoAttempts.compile(
            LegacyTextures.applyTo(given), Architecture.ptx(architecture.capability()));
    Source source = first.source();
    Compiled ptx = first.compiled();
    Binary plain = scan(source, ptx);
    List<String> names = plain.kernels().stream().map(plain::nameOf).toList();
    List<String> ofKernels =
        names.stream()
            .filter(name -> !name.startsWith("_Z") && Collections.frequency(names, name) == 1)
            .map(SignatureProbe::expressionFor)
            .toList();
    // Those at global scope. A mangled one may be private, and the others are the compiler's own.
    List<String> variables =
        PtxScanner.variablesOf(ptx.ptx()).stream().filter(it -> !it.matches("_[_Z].*")).toList();
    List<String> ofAll =
        Stream.concat(
                ofKernels.stream(), variables.stream().map(SignatureProbe::expressionForVariable))
            .toList();
    Compiled result =
        probe(source, ofAll, architecture)
            .or(
                () ->
                    variables.isEmpty() ? Optional.empty() : probe(source, ofKernels, architecture))
            .orElseGet(() -> CudaCompiler.compile(source, architecture));
    Binary probed = withTypes(scan(source, result), result.loweredNames());
    List<String> symbols = PtxScanner.variablesOf(result.ptx());
    return TypeSurvey.isUseful(probed, symbols)
        ? TypeSurvey.refine(source, probed, symbols, architecture)
        : probed;
  }

  private static Optional<Compiled> probe(
      Source source, List<String> expressions, Architecture architecture) {
    try {
      return Optional.of(
          CudaCompiler.compile(SignatureProbe.addTo(source, expressions), architecture));
    } catch (NvrtcException unprobeable) {
      // Such as an extern "C" name inside a namespace. The PTX and the driver still give sizes.
      return Optional.empty();
    }
  }

  /**
   * What a result holds of the source's own. Its symbols are good for that result alone: one that
   * mentions an unnamed namespace has a hash in it, which changes every second.
   */
  private static Binary scan(Source source, Compiled result) {
    Map<String, String> instantiations = new HashMap<>(result.loweredNames());
    instantiations.keySet().retainAll(source.nameExpressions());
    List<Signature> kernels =
        PtxScanner.kernelsOf(result.ptx()).stream()
            .filter(kernel -> !SignatureProbe.isProbe(kernel))
            .toList();
    return new Binary(
        result.image(),
        result.log(),
        kernels,
        instantiations,
        PtxScanner.globalsOf(result.ptx()),
        Map.of());
  }

  private static Binary withTypes(Binary plain, Map<String, String> lowered) {
    List<Signature> kernels = new ArrayList<>();
    for (Signature kernel : plain.kernels()) {
      String probe = lowered.get(SignatureProbe.expressionFor(plain.nameOf(kernel)));
      kernels.add(probe == null ? kernel : SignatureProbe.refine(kernel, probe));
    }
    Map<String, Parameter> types = new HashMap<>();
    for (String variable : plain.globals()) {
      String probe = lowered.get(SignatureProbe.expressionForVariable(variable));
      if (probe != null) {
        types.put(variable, SignatureProbe.variableType(probe));
      }
    }
    return plain.withTypes(kernels, types);
  }
}
