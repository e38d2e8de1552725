package dev.cuboid;

import dev.cuboid.internal.compile.Binary;
import dev.cuboid.internal.launch.Field;
import dev.cuboid.internal.launch.Signature;
import dev.cuboid.internal.launch.ValueWriter;
import dev.cuboid.internal.launch.Variable;
import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.CuInContext;
import dev.cuboid.internal.natives.Scratch;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongBinaryOperator;

/**
 * Kernels that are ready to run, made by {@link Device#compile} or {@link Device#load}. A program
 * belongs to its device and is closed with it, so it needs closing only to be freed sooner.
 */
public final class Program implements AutoCloseable {
  private static final int LOG_BYTES = 8192;

  final Context context;
  final Lifetime lifetime;

  private final long module;
  private final Binary binary;
  private final Set<Program> siblings;
  private final Map<String, Kernel> kernels = new ConcurrentHashMap<>();
  private final References references;

  /** Joins {@code siblings}, its device's programs, until it is closed. */
  Program(Context context, Binary binary, Set<Program> siblings) {
    long loaded = load(context, binary.image());
    References bound = new References(context);
    this.context = context;
    this.module = loaded;
    this.binary =
        new Binary(
            new byte[0], binary.log(), binary.kernels(), binary.loweredNames(), binary.variables());
    this.siblings = siblings;
    this.references = bound;
    this.lifetime =
        Lifetime.of(
            context,
            false,
            () -> "the Program",
            () -> {
              // Unloading waits for the kernels, and so for the last use of what is bound.
              try (bound) {
                return CuInContext.cuModuleUnload(context.handle, context.id, loaded);
              }
            });
    siblings.add(this);
  }

  private static long load(Context context, byte[] image) {
    try (Scratch scratch = Scratch.open()) {
      long out = scratch.allocate(Long.BYTES);
      long log = scratch.allocate(LOG_BYTES);
      long keys = scratch.allocate(2 * Integer.BYTES);
      long values = scratch.allocate(2 * Long.BYTES);
      scratch.putInt(keys, CuConst.CU_JIT_ERROR_LOG_BUFFER);
      scratch.putLong(values, log);
      scratch.putInt(keys + Integer.BYTES, CuConst.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
      scratch.putLong(values + Long.BYTES, LOG_BYTES);
      int code =
          CuInContext.cuModuleLoadDataEx(
              context.handle, context.id, out, scratch.bytes(image), 2, keys, values);
      String errors = scratch.getString(log, LOG_BYTES).strip();
      if (code != CuConst.CUDA_SUCCESS && !errors.isEmpty() && !Context.isFault(code)) {
        throw new DriverException("cuModuleLoadData", code, "Its log:\n" + errors);
      }
      context.check("cuModuleLoadData", code);
      return scratch.getLong(out);
    }
  }

  /**
   * Returns a kernel by its name in the source, such as "blur", "filters::blur" or an {@linkplain
   * KernelSource#withInstantiation instantiation}, or by its symbol. A cubin has only symbols.
   *
   * @throws IllegalArgumentException if there is none, or several
   */
  public Kernel kernel(String name) {
    return lifetime.get(() -> kernels.computeIfAbsent(name, this::findKernel));
  }

  private Kernel findKernel(String name) {
    List<Signature> found = binary.find(name);
    if (found.size() > 1) {
      throw new IllegalArgumentException(
          "kernel %s is overloaded; ask for one of %s"
              .formatted(name, found.stream().map(Signature::symbol).toList()));
    }
    Signature signature = found.isEmpty() ? null : found.get(0);
    List<String> names = binary.kernels().stream().map(binary::nameOf).toList();
    long function =
        lookUp(
            "cuModuleGetFunction",
            signature == null ? name : signature.symbol(),
            "kernel " + name + (names.isEmpty() ? "" : "; it has " + names),
            (out, text) ->
                CuInContext.cuModuleGetFunction(context.handle, context.id, out, module, text));
    return new Kernel(new KernelFunction(this, name, function, signature), context.defaultStream);
  }

  /** Returns the compiler's warnings, or an empty string. */
  public String log() {
    return binary.log();
  }

  /**
   * Sets a {@code __constant__} or {@code __device__} variable, in order on the default stream.
   *
   * <p>Nothing is converted. For a variable at global scope of a compiled source, the kind of each
   * value is checked as in a launch. For any other, and in a {@linkplain Device#load(byte[])
   * loaded} program, only the size is, so an {@code int} would be taken for the bits of a {@code
   * float}.
   *
   * @param value a number or a record of the variable's size, or an array. A shorter array sets the
   *     first elements, and leaves the others as they are.
   * @throws IllegalArgumentException if there is no such variable, or the value does not fit it
   */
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
      inOrder(() -> copyToVariable(name, scratch, bytes, size, value.getClass()));
    }
  }

  private void copyToVariable(String name, Scratch scratch, long bytes, int size, Class<?> type) {
    long sizeOut = scratch.allocate(Long.BYTES);
    long address =
        lookUp(
            "cuModuleGetGlobal",
            binary.symbolFor(name),
            "variable " + name,
            (out, text) ->
                CuInContext.cuModuleGetGlobal_v2(
                    context.handle, context.id, out, sizeOut, module, text));
    long room = scratch.getLong(sizeOut);
    if (type.isArray() ? size > room : size != room) {
      throw new IllegalArgumentException(
          "%s has %d bytes, but this %s has %d".formatted(name, room, type.getSimpleName(), size));
    }
    context.check(
        "cuMemcpyHtoD",
        CuInContext.cuMemcpyHtoD_v2(context.handle, context.id, address, bytes, size));
  }

  /**
   * Binds a grid to a {@code texture<T, 2>} or {@code texture<T, 3>} reference, for later launches.
   * Its memory stays allocated until the name is bound again or the program is closed.
   *
   * @throws IllegalArgumentException as {@link Grid#texture} does, or if there is no such name
   * @throws DriverException after which the name may be bound to the grid with its old sampling
   */
  public void bindTexture(String name, Grid grid, Sampling sampling) {
    inOrder(
        () -> {
          long reference =
              lookUp(
                  "cuModuleGetTexRef",
                  name,
                  "texture reference " + name,
                  (out, text) ->
                      CuInContext.cuModuleGetTexRef(context.handle, context.id, out, module, text));
          references.bindTexture(name, reference, grid, sampling);
        });
  }

  /** Like {@link #bindTexture}, for a {@code surface<void, 2>} or {@code surface<void, 3>}. */
  public void bindSurface(String name, Grid grid) {
    inOrder(
        () -> {
          long reference =
              lookUp(
                  "cuModuleGetSurfRef",
                  name,
                  "surface reference " + name,
                  (out, text) ->
                      CuInContext.cuModuleGetSurfRef(
                          context.handle, context.id, out, module, text));
          references.bindSurface(name, reference, grid);
        });
  }

  /** Changes the module once every earlier launch has reached the driver. */
  private void inOrder(Runnable change) {
    if (context.captures.isThisThreadCapturing()) {
      throw new IllegalStateException(
          "a graph cannot record a change of a constant or a binding; make it before the capture");
    }
    lifetime.use(() -> context.defaultStream.runAndWait("changing a program", change));
  }

  private long lookUp(String call, String symbol, String wanted, LongBinaryOperator find) {
    try (Scratch scratch = Scratch.open()) {
      long out = scratch.allocate(Long.BYTES);
      int code =
          symbol.isEmpty() || symbol.indexOf(0) >= 0
              ? CuConst.CUDA_ERROR_NOT_FOUND
              : (int) find.applyAsLong(out, scratch.string(symbol));
      // The second is the driver's answer to the name of something of another kind.
      if (code == CuConst.CUDA_ERROR_NOT_FOUND || code == CuConst.CUDA_ERROR_INVALID_VALUE) {
        throw new IllegalArgumentException("the program has no " + wanted);
      }
      context.check(call, code);
      return scratch.getLong(out);
    }
  }

  void keepBindings(GpuStream capturing) {
    references.forEachBound(capturing::keep);
  }

  /** Unloads the program, once its kernels have finished. */
  @Override
  public void close() {
    siblings.remove(this);
    lifetime.close();
  }
}
