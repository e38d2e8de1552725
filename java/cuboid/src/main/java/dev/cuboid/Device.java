package dev.cuboid;

import dev.cuboid.internal.compile.Binary;
import dev.cuboid.internal.compile.Compilation;
import dev.cuboid.internal.compile.Prebuilt;
import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.natives.CuConst;
import dev.cuboid.internal.natives.Devices;
import dev.cuboid.internal.natives.NativeLibrary;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.nvrtc.Architecture;
import dev.cuboid.internal.nvrtc.NvrtcException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A GPU. Its objects live in the primary context, which the CUDA runtime and its libraries use too.
 *
 * <p>Any thread may use a device and its objects. Objects stay usable after their device is closed,
 * and each needs closing itself. Only its {@linkplain Program programs} and {@linkplain #attachment
 * attachments} are closed with it.
 */
public final class Device implements AutoCloseable {
  private static final int OLDEST_CUDA = 12_000;

  final Context context;
  final Lifetime lifetime;

  private final Set<Program> programs = ConcurrentHashMap.newKeySet();
  private final Attachments attachments = new Attachments();

  private Device(Context context) {
    this.context = context;
    this.lifetime =
        new Lifetime(context, () -> "Device " + context.ordinal, () -> CuConst.CUDA_SUCCESS);
  }

  /**
   * Opens the first GPU.
   *
   * @throws UnsatisfiedLinkError if there is no driver
   * @throws DriverException if the driver finds no GPU
   */
  public static Device open() {
    return open(0);
  }

  /** Opens a GPU by number, from 0 to below {@link #count()}. */
  public static Device open(int ordinal) {
    DriverException.check("cuInit", initialise());
    int count = countInitialised();
    if (ordinal < 0 || ordinal >= count) {
      throw new IllegalArgumentException(
          "there is no device %d: the driver has %d".formatted(ordinal, count));
    }
    Context context = Context.retain(ordinal);
    try {
      return new Device(context);
    } finally {
      context.release();
    }
  }

  /**
   * Returns the number of GPUs.
   *
   * @throws UnsatisfiedLinkError if there is no driver
   */
  public static int count() {
    int code = initialise();
    if (code == CuConst.CUDA_ERROR_NO_DEVICE) {
      return 0;
    }
    DriverException.check("cuInit", code);
    return countInitialised();
  }

  /** Returns whether there is a driver, and a GPU for it. Never throws. */
  public static boolean isAvailable() {
    try {
      return count() > 0;
    } catch (RuntimeException | LinkageError unavailable) {
      return false;
    }
  }

  private static int initialise() {
    NativeLibrary.load();
    int version = queryDriverVersion();
    if (version < OLDEST_CUDA) {
      throw new UnsatisfiedLinkError(
          "Cuboid needs a driver for CUDA 12.0 or later, but this one is for CUDA %s."
              .formatted(versionText(version)));
    }
    return Cu.cuInit(0);
  }

  private static int countInitialised() {
    long[] count = {0};
    DriverException.check("cuDeviceGetCount", Devices.count(count));
    return (int) count[0];
  }

  private static int queryDriverVersion() {
    try (Scratch scratch = Scratch.open()) {
      long version = scratch.allocate(Integer.BYTES);
      DriverException.check("cuDriverGetVersion", Cu.cuDriverGetVersion(version));
      return scratch.getInt(version);
    }
  }

  private static String versionText(int version) {
    return version / 1000 + "." + version % 1000 / 10;
  }

  /** Returns the number that this device was opened by. */
  public int ordinal() {
    return context.ordinal;
  }

  /** Returns the product name, such as "NVIDIA H200". */
  public String name() {
    return context.properties.name();
  }

  /** Returns the compute capability as 10 × major + minor, such as 90. */
  public int computeCapability() {
    return context.properties.computeCapability();
  }

  /** Returns the number of multiprocessors, each of which runs blocks of its own. */
  public int multiprocessors() {
    return context.attribute(CuConst.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  }

  /** Returns whether this is a device of the emulator, which runs on the CPU. */
  public boolean isEmulated() {
    return NativeLibrary.driver().emulated();
  }

  /** Describes the driver for people, as in "libcuda.so.1, CUDA 13.0". */
  public String driver() {
    return NativeLibrary.driver().library() + ", CUDA " + versionText(queryDriverVersion());
  }

  /** Returns the size of the device's memory in bytes. */
  public long totalMemory() {
    return context.properties.totalMemory();
  }

  /** Returns the bytes of device memory that no process is using. */
  public long freeMemory() {
    return lifetime.get(() -> Allocator.freeMemory(context));
  }

  /** Returns the bytes of device memory that this program's objects hold on this GPU. */
  public long allocatedMemory() {
    return context.ledger.deviceBytes();
  }

  /** Returns the bytes that this GPU's {@link Storage#PINNED_HOST} objects hold. */
  public long allocatedPinnedMemory() {
    return context.ledger.pinnedBytes();
  }

  /**
   * Describes each object of this GPU that is not closed yet, devices included, oldest first. With
   * {@code -Dcuboid.trackAllocations=true} each says where it was created. Programs, and what was
   * made with an {@linkplain #attachment attachment} or for the built-in operations, belong to
   * their device and are left out.
   */
  public List<String> openObjects() {
    return context.ledger.describeOpen();
  }

  /** Waits for all the work queued on this GPU, and reports any kernel that faulted. */
  public void synchronize() {
    if (context.captures.isThisThreadCapturing()) {
      throw new IllegalStateException(
          "this thread is capturing a graph, whose work does not run yet; synchronize afterwards");
    }
    lifetime.use(
        () ->
            defaultStream().runAndWait("synchronize", () -> context.captures.synchronize(context)));
  }

  /**
   * Compiles CUDA C++ with NVRTC, or takes the result from the cache on disk.
   *
   * @throws CompileException with the compiler's log
   * @throws UnsatisfiedLinkError if there is no NVRTC
   */
  public Program compile(KernelSource source) {
    int capability = computeCapability();
    return adopt(
        () -> {
          try {
            return Compilation.run(
                source.source, Architecture.ofDevice(capability / 10, capability % 10));
          } catch (NvrtcException failure) {
            throw new CompileException(failure, source.source);
          }
        });
  }

  /** Compiles a text; see {@link #compile(KernelSource)}. */
  public Program compile(String source) {
    return compile(KernelSource.of(source));
  }

  /** Compiles a file; see {@link #compile(KernelSource)}. */
  public Program compile(Path file) throws IOException {
    return compile(KernelSource.read(file));
  }

  /** Loads PTX, a cubin or a fatbin. This needs no NVRTC. */
  public Program load(byte[] image) {
    return adopt(() -> Prebuilt.inspect(image));
  }

  /** Loads a file of PTX, a cubin or a fatbin. This needs no NVRTC. */
  public Program load(Path file) throws IOException {
    return load(Files.readAllBytes(file));
  }

  private Program adopt(Supplier<Binary> binary) {
    Program program = lifetime.get(() -> new Program(context, binary.get(), programs));
    if (lifetime.isClosed()) {
      program.close();
    }
    return program;
  }

  /**
   * Returns this device's one object of a class, and makes it on the first call. A library keeps
   * its loaded kernels here. If the object is {@link AutoCloseable}, it is closed with the device.
   */
  public <T> T attachment(Class<T> type, Function<Device, ? extends T> create) {
    return attachments.get(type, () -> lifetime.get(() -> create.apply(this)));
  }

  /** Returns the stream of the calls that name none. */
  public GpuStream defaultStream() {
    return context.defaultStream;
  }

  /** Returns a new stream. The caller closes it. */
  public GpuStream newStream() {
    return lifetime.get(() -> GpuStream.create(context, null));
  }

  /**
   * Records the launches, fills and copies that {@code work} makes on the stream that it is given,
   * without running them. The caller closes the graph.
   *
   * <pre>{@code
   * try (GpuGraph step = gpu.capture(stream -> kernel.on(stream).launch(extent, volume))) {
   *   step.launch();
   * }
   * }</pre>
   *
   * @throws IllegalStateException if {@code work} waits on that stream, copies Java's arrays on it,
   *     or queues work on another
   */
  public GpuGraph capture(Consumer<GpuStream> work) {
    return lifetime.get(() -> Capture.run(context, work));
  }

  /**
   * Makes this device's context current on the calling thread, for other CUDA libraries and the raw
   * layer. Cuboid's own objects never need this.
   *
   * @throws IllegalStateException on a virtual thread, which cannot keep a current context
   */
  public CurrentContext makeCurrent() {
    return new CurrentContext(context, lifetime);
  }

  /** Returns the {@code CUcontext}, for other CUDA libraries. */
  public long contextHandle() {
    return lifetime.get(() -> context.handle);
  }

  /** Closes the device. The context goes when the last object that lives in it is closed too. */
  @Override
  public void close() {
    lifetime.close();
    attachments.close();
    programs.forEach(Program::close);
  }

  @Override
  public String toString() {
    return "Device " + ordinal() + " (" + name() + ")";
  }
}
