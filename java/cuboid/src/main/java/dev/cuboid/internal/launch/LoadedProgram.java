package dev.cuboid.internal.launch;

import dev.cuboid.DriverException;
import dev.cuboid.internal.compile.Binary;
import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.driver.CopyCalls;
import dev.cuboid.internal.driver.Driver;
import dev.cuboid.internal.driver.DriverFunction;
import dev.cuboid.internal.driver.DriverModule;
import dev.cuboid.internal.lifetime.Lifetime;
import dev.cuboid.internal.lifetime.Lifetime.Owner;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.nvrtc.TooNewCode;
import dev.cuboid.internal.queue.StreamQueue;
import dev.cuboid.internal.signature.Field;
import dev.cuboid.internal.signature.Signature;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What a {@code Program} is behind its public face: a loaded module, and what is known of it. */
public final class LoadedProgram {
  final Context context;
  final Lifetime lifetime;
  final References references;

  private final DriverModule module;
  private final Binary binary;
  private final Set<LoadedProgram> siblings;
  private final Map<String, KernelFunction> kernels = new ConcurrentHashMap<>();

  /** Joins {@code siblings}, its device's programs, until it is closed. */
  LoadedProgram(Context context, Binary binary, Set<LoadedProgram> siblings) {
    DriverModule loaded = load(context, binary.image());
    References bound = new References(context);
    this.context = context;
    this.module = loaded;
    this.binary =
        new Binary(
            new byte[0], binary.log(), binary.kernels(), binary.loweredNames(), binary.variables());
    this.siblings = siblings;
    this.references = bound;
    this.lifetime =
        new Lifetime(
            context,
            Owner.CUBOID,
            () -> "the Program",
            () -> {
              // Unloading waits for the kernels, and so for the last use of what is bound.
              try (bound) {
                loaded.unload();
              }
            });
    siblings.add(this);
  }

  private static DriverModule load(Context context, byte[] image) {
    try {
      return DriverModule.load(context, image);
    } catch (DriverException refusal) {
      String advice = TooNewCode.advice(refusal.code());
      throw advice.isEmpty() ? refusal : Driver.withAdvice(refusal, advice);
    }
  }

  public KernelFunction kernel(String name) {
    return lifetime.get(() -> kernels.computeIfAbsent(name, this::findKernel));
  }

  private KernelFunction findKernel(String name) {
    List<Signature> found = binary.find(name);
    if (found.size() > 1) {
      throw new IllegalArgumentException(
          "kernel %s is overloaded; ask for one of %s"
              .formatted(name, found.stream().map(Signature::symbol).toList()));
    }
    Signature signature = found.isEmpty() ? null : found.get(0);
    List<String> names = binary.kernels().stream().map(binary::nameOf).toList();
    DriverFunction function =
        present(
            module.function(signature == null ? name : signature.symbol(), name),
            "kernel " + name + (names.isEmpty() ? "" : "; it has " + names));
    return new KernelFunction(this, name, function, signature);
  }

  public String log() {
    return binary.log();
  }

  public void setConstant(String name, Object value) {
    Field scalar = ValueWriter.scalarOf(value);
    if (scalar == null && !ValueWriter.isStruct(value)) {
      throw new IllegalArgumentException(
          "%s takes a number, a record or an array, not a %s"
              .formatted(name, value.getClass().getSimpleName()));
    }
    int size = scalar != null ? scalar.size : ValueWriter.sizeOf(value);
    try (Scratch scratch = Scratch.open()) {
      long bytes = scratch.allocate(size);
      new Variable(name, binary.variables().get(name)).write(value, size, scratch, bytes);
      inOrder(() -> copyToVariable(name, bytes, size, value.getClass()));
    }
  }

  private void copyToVariable(String name, long bytes, int size, Class<?> type) {
    DriverModule.Global global = present(module.global(binary.symbolFor(name)), "variable " + name);
    long room = global.bytes();
    if (type.isArray() ? size > room : size != room) {
      throw new IllegalArgumentException(
          "%s has %d bytes, but this %s has %d".formatted(name, room, type.getSimpleName(), size));
    }
    CopyCalls.copyFromHost(context, bytes, global.address(), size);
  }

  public void bindTexture(String name, GridView grid, SamplingRules sampling) {
    inOrder(
        () -> {
          long reference = present(module.textureReference(name), "texture reference " + name);
          references.bindTexture(name, reference, grid, sampling);
        });
  }

  public void bindSurface(String name, GridView grid) {
    inOrder(
        () -> {
          long reference = present(module.surfaceReference(name), "surface reference " + name);
          references.bindSurface(name, reference, grid);
        });
  }

  /** Changes the module once every earlier launch has reached the driver. */
  private void inOrder(Runnable change) {
    StreamQueue defaultStream = StreamQueue.defaultOf(context);
    if (defaultStream.isThisThreadCapturing()) {
      throw new IllegalStateException(
          "a graph cannot record a change of a constant or a binding; make it before the capture");
    }
    lifetime.use(() -> defaultStream.runAndWait("changing a program", null, change));
  }

  private static <T> T present(Optional<T> found, String wanted) {
    return found.orElseThrow(() -> new IllegalArgumentException("the program has no " + wanted));
  }

  public void close() {
    siblings.remove(this);
    lifetime.close();
  }
}
