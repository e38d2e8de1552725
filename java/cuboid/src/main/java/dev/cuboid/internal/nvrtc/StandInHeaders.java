package dev.cuboid.internal.nvrtc;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Small replacements for the usual headers of the host and the toolkit, which NVRTC lacks. */
public final class StandInHeaders {
  static final String PRELUDE = "nvcc-prelude.cuh";

  /** NVRTC has built in whatever a kernel can use from these. */
  private static final List<String> EMPTY_HEADERS =
      List.of(
          "assert.h",
          "cassert",
          "cstdio",
          "cstdlib",
          "cuda.h",
          "cuda_runtime.h",
          "cuda_runtime_api.h",
          "device_functions.h",
          "device_launch_parameters.h",
          "math_functions.h",
          "stddef.h",
          "stdio.h",
          "stdlib.h",
          "string.h",
          "texture_fetch_functions.h",
          "vector_functions.h",
          "vector_types.h");

  private static final Map<String, String> TEXTS = texts();

  private StandInHeaders() {}

  /** Adds those for which the source has neither a header nor a file of its own. */
  public static Source addTo(Source source) {
    Map<String, String> headers = new HashMap<>(TEXTS);
    IncludedFile.allOf(source).forEach(file -> headers.remove(file.name()));
    headers.putAll(source.headers());
    return new Source(
        source.name(), source.text(), headers, source.options(), source.nameExpressions());
  }

  private static Map<String, String> texts() {
    Map<String, String> texts = new HashMap<>();
    EMPTY_HEADERS.forEach(name -> texts.put(name, ""));
    List.of(PRELUDE, "float.h", "stdint.h")
        .forEach(name -> texts.put(name, BundledHeaders.read(name)));
    List.of("math.h", "cmath", "limits.h", "climits")
        .forEach(name -> texts.put(name, include(PRELUDE)));
    texts.put("cfloat", include("float.h"));
    texts.put("cstdint", include("stdint.h"));
    return Map.copyOf(texts);
  }

  private static String include(String name) {
    return "#include <" + name + ">\n";
  }
}
