package dev.cuboid.internal.launch;

import dev.cuboid.DriverException;
import dev.cuboid.internal.compile.Binary;
import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.driver.Driver;
import dev.cuboid.internal.driver.DriverFunction;
import dev.cuboid.internal.driver.DriverModule;
import dev.cuboid.internal.lifetime.Lifetime;
import dev.cuboid.internal.lifetime.Lifetime.Owner;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.nvrtc.TooNewCode;
import dev.cuboid.internal.queue.StreamQueue;
import dev.cuboid.internal.signature.Parameter;
import dev.cuboid.internal.signature.Signature;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The internal form of a public {@code Program}: a module that the driver has loaded, with what is
 * known of its kernels and variables.
 */
public final class LoadedProgram {
  final Context context;
  final Lifetime lifetime;
  final BoundReferences references;

  /** Null unless the program checks the bounds of its views. */
  final @Nullable BoundsReport boundsReport;

  private final DriverModule module;
  private final Binary binary;
  private final Set<LoadedProgram> siblings;
  private final Map<String, KernelFunction> kernels = new ConcurrentHashMap<>();
  private final OneTimeWarnings warnings = new OneTimeWarnings();

  /**
   * Loads the code. The program adds itself to {@code siblings}, which are the open programs of its
   * device, and removes itself when it is closed.
   */
  LoadedProgram(Context context, Binary binary, Set<LoadedProgram> siblings) {
    DriverModule loaded = load(context, binary.image());
    BoundReferences bound = new BoundReferences(context);
    this.context = context;
    this.module = loaded;
    this.binary = binary.withoutImage();
    this.boundsReport = BoundsReport.of(loaded, binary);
    this.siblings = siblings;
    this.references = bound;
    this.lifetime =
        new Lifetime(
            context,
            Owner.CUBOID,
            () -> "the Program",
            () -> {
              // Unloading waits for the module's kernels. Only after that may the grids that are
              // bound to its references be freed.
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
    Objects.requireNonNull(value, "value");
    inOrder(() -> variable(name).set(value));
  }

  /**
   * Reads a variable as a value of some class. If there is an example, it is of that class, and its
   * arrays tell how long those of the result are to be.
   */
  public Object getVariable(String name, Class<?> type, @Nullable Object example) {
    StreamQueue defaultStream = StreamQueue.defaultOf(context);
    if (defaultStream.isThisThreadCapturing()) {
      throw new IllegalStateException(
          "this thread is capturing a graph, whose work does not run yet; read %s afterwards"
              .formatted(name));
    }
    return lifetime.get(
        () -> {
          defaultStream.awaitWork();
          return variable(name).get(type, example);
        });
  }

  private Variable variable(String name) {
    String symbol = binary.globalSymbol(name);
    DriverModule.Global memory = present(module.global(symbol), "variable " + name);
    Parameter type = binary.variables().get(symbol);
    return new Variable(name, memory, type == null ? null : checks(name, symbol, type), warnings);
  }

  /**
   * By its C++ name, a variable's values are checked in full. It takes any bytes of its size if it
   * is asked for by the very expression that instantiated it. The same holds for its symbol, if
   * only the debugging information describes the variable. Released programs rely on both.
   */
  private Parameter checks(String name, String symbol, Parameter type) {
    if (binary.loweredNames().containsKey(name)) {
      return type.relaxed();
    }
    return symbol.equals(name) ? type : type.enforced();
  }

  public void bindTexture(String name, GridView grid, SamplingRules sampling) {
    String symbol = binary.globalSymbol(name);
    inOrder(
        () -> {
          long reference = present(module.textureReference(symbol), "texture reference " + name);
          references.bindTexture(symbol, reference, grid, sampling);
        });
  }

  public void bindSurface(String name, GridView grid) {
    String symbol = binary.globalSymbol(name);
    inOrder(
        () -> {
          long reference = present(module.surfaceReference(symbol), "surface reference " + name);
          references.bindSurface(symbol, reference, grid);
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
