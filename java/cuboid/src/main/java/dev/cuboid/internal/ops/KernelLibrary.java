package dev.cuboid.internal.ops;

import dev.cuboid.internal.kernels.ShippedKernel;
import dev.cuboid.internal.launch.KernelFunction;
import dev.cuboid.internal.launch.OpenDevice;
import dev.cuboid.internal.nvrtc.Source;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The operations' kernels on one device. Each is loaded on first use, and goes with the device. */
final class KernelLibrary {
  private static final Pattern INCLUDE = Pattern.compile("#include \"(\\w+\\.cuh)\"");

  /** With no fused multiply-add, a formula's arithmetic is what its text says. */
  private static final List<String> OPTIONS =
      List.of("--std=c++17", "--device-as-default-execution-space", "--fmad=false");

  private final OpenDevice device;
  private final Map<ShippedKernel, KernelFunction> shipped = new ConcurrentHashMap<>();
  private final Map<RuntimeKernel, KernelFunction> compiled = new ConcurrentHashMap<>();

  private KernelLibrary(OpenDevice device) {
    this.device = device;
  }

  static KernelLibrary of(OpenDevice device) {
    return device.attachment(KernelLibrary.class, () -> new KernelLibrary(device));
  }

  KernelFunction shipped(ShippedKernel kernel) {
    return shipped.computeIfAbsent(kernel, this::load);
  }

  KernelFunction compiled(RuntimeKernel kernel) {
    return compiled.computeIfAbsent(kernel, this::compile);
  }

  private KernelFunction load(ShippedKernel kernel) {
    int capability = device.context().info().computeCapability();
    if (capability < kernel.architecture()) {
      throw new UnsupportedOperationException(
          "this operation needs compute capability %s, but %s has %s"
              .formatted(kernel.architecture() / 10.0, device, capability / 10.0));
    }
    return device.load(kernel.ptx()).kernel(kernel.function());
  }

  private KernelFunction compile(RuntimeKernel kernel) {
    String text = kernel.source();
    Source source = withIncludes(Source.of("kernel.cu", text).withOptions(OPTIONS), text);
    return device.compile(source).kernel(kernel.function());
  }

  private static Source withIncludes(Source source, String text) {
    Source whole = source;
    for (Matcher include = INCLUDE.matcher(text); include.find(); ) {
      String name = include.group(1);
      if (!whole.headers().containsKey(name)) {
        String header = ShippedKernel.readText(name);
        whole = withIncludes(whole.withHeader(name, header), header);
      }
    }
    return whole;
  }
}
