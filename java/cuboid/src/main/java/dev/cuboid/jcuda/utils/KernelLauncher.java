package dev.cuboid.jcuda.utils;

import dev.cuboid.internal.compile.Compilation;
import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.nvrtc.NvccDialect;
import dev.cuboid.internal.nvrtc.NvrtcException;
import dev.cuboid.internal.nvrtc.Source;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.jcuda.CudaException;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.NativePointerObject;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.jcuda.runtime.dim3;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One kernel, with the shape of its launches.
 *
 * <pre>{@code
 * KernelLauncher add = KernelLauncher.compile(source, "add");
 * add.setGridSize(blocks, 1).setBlockSize(256, 1, 1).call(a, b, sum, n);
 * }</pre>
 *
 * <p>Source is compiled by NVRTC, for the device in use, through Cuboid's cache. It may use legacy
 * {@code texture<>} and {@code surface<>} references. The module is loaded into the current
 * context. If the thread has none, the primary context of the device given to {@link
 * #setDeviceNumber} becomes current. A failure of the compiler or the driver is a {@link
 * CudaException}, whether or not exceptions are enabled.
 */
public final class KernelLauncher {
  private static volatile int deviceNumber;

  private final CUmodule module;
  private final CUfunction function;
  private dim3 grid = new dim3();
  private dim3 block = new dim3();
  private int sharedMemSize;
  private @Nullable CUstream stream;

  private KernelLauncher(CUmodule module, CUfunction function) {
    this.module = module;
    this.function = function;
  }

  /**
   * Has no effect, since no nvcc is run. The property {@code cuboid.nvrtc} chooses the compiler.
   */
  public static void setCompilerPath(@Nullable String path) {}

  /** Chooses the device for threads that have no context. It starts as 0, and is process-wide. */
  public static void setDeviceNumber(int number) {
    LauncherCalls.checkDevice(number);
    deviceNumber = number;
  }

  /**
   * Compiles source code.
   *
   * @param functionName a kernel declared {@code extern "C"}, or its mangled name
   * @param nvccArguments options of nvcc; those for the host and the architecture are ignored
   */
  public static KernelLauncher compile(
      String sourceCode, String functionName, String @Nullable ... nvccArguments) {
    Source source = Source.of("kernel.cu", sourceCode);
    return build(source, functionName, /* forceRebuild= */ false, nvccArguments);
  }

  /** Compiles a file, as {@link #compile} does a text. It can include the files beside it. */
  public static KernelLauncher create(
      String cuFileName, String functionName, String @Nullable ... nvccArguments) {
    return create(cuFileName, functionName, /* forceRebuild= */ false, nvccArguments);
  }

  /**
   * Compiles a file. No PTX file is written beside it.
   *
   * @param forceRebuild whether to compile even if Cuboid's cache has the result. A change to the
   *     file, to what it includes or to the arguments is noticed without this.
   */
  public static KernelLauncher create(
      String cuFileName,
      String functionName,
      boolean forceRebuild,
      String @Nullable ... nvccArguments) {
    try {
      return build(Source.read(Path.of(cuFileName)), functionName, forceRebuild, nvccArguments);
    } catch (IOException exception) {
      throw unreadable(cuFileName, exception);
    }
  }

  /** Loads a PTX, cubin or fat binary file. */
  public static KernelLauncher load(String moduleFileName, String functionName) {
    try {
      return loadImage(Files.readAllBytes(Path.of(moduleFileName)), functionName);
    } catch (IOException exception) {
      throw unreadable(moduleFileName, exception);
    }
  }

  /** Loads PTX, a cubin or a fat binary from the rest of a stream, which stays open. */
  public static KernelLauncher load(InputStream moduleInputStream, String functionName) {
    try {
      return loadImage(moduleInputStream.readAllBytes(), functionName);
    } catch (IOException exception) {
      throw unreadable("the module's stream", exception);
    }
  }

  private static KernelLauncher build(
      Source source, String functionName, boolean forceRebuild, String @Nullable [] arguments) {
    Source adapted = NvccDialect.adapt(source, arguments == null ? List.of() : List.of(arguments));
    try {
      CUmodule module =
          LauncherCalls.architecture(deviceNumber)
              .loadWithFallback(
                  target ->
                      LauncherCalls.loadModule(
                          Compilation.imageOf(adapted, target, forceRebuild), deviceNumber),
                  failure -> failure instanceof CudaException refusal ? refusal.getCode() : 0);
      return ofNewModule(module, functionName);
    } catch (NvrtcException exception) {
      throw new CudaException(exception.getMessage(), exception.code());
    }
  }

  private static KernelLauncher loadImage(byte[] image, String functionName) {
    return ofNewModule(LauncherCalls.loadModule(image, deviceNumber), functionName);
  }

  private static KernelLauncher ofNewModule(CUmodule module, String functionName) {
    try {
      return new KernelLauncher(module, LauncherCalls.function(module, functionName));
    } catch (RuntimeException exception) {
      Cu.cuModuleUnload(Interop.address(module));
      throw exception;
    }
  }

  private static CudaException unreadable(String what, IOException cause) {
    return new CudaException("Cannot read " + what + ": " + cause, cause);
  }

  /** Returns a launcher, with the default shape, for another kernel of the same module. */
  public KernelLauncher forFunction(String functionName) {
    return new KernelLauncher(module, LauncherCalls.function(module, functionName));
  }

  /** Returns the module, for its variables and texture references, or to unload it. */
  public CUmodule getModule() {
    return module;
  }

  /** Sets the number of blocks in x and y. */
  public KernelLauncher setGridSize(int x, int y) {
    return setGridSize(x, y, grid.z);
  }

  /** Sets the number of blocks, which starts as 1 x 1 x 1. */
  public KernelLauncher setGridSize(int x, int y, int z) {
    grid = new dim3(x, y, z);
    return this;
  }

  /** Sets the number of threads in a block, which starts as 1 x 1 x 1. */
  public KernelLauncher setBlockSize(int x, int y, int z) {
    block = new dim3(x, y, z);
    return this;
  }

  /** Sets the bytes of dynamic shared memory for each block. */
  public KernelLauncher setSharedMemSize(int sharedMemSize) {
    this.sharedMemSize = sharedMemSize;
    return this;
  }

  /** Sets the stream, or the default one for null. */
  public KernelLauncher setStream(@Nullable CUstream stream) {
    this.stream = stream;
    return this;
  }

  /** Sets the sizes of the grid and of a block. */
  public KernelLauncher setup(dim3 gridSize, dim3 blockSize) {
    return setGridSize(gridSize.x, gridSize.y, gridSize.z)
        .setBlockSize(blockSize.x, blockSize.y, blockSize.z);
  }

  /** Sets the sizes of the grid, a block and its dynamic shared memory. */
  public KernelLauncher setup(dim3 gridSize, dim3 blockSize, int sharedMemSize) {
    return setup(gridSize, blockSize).setSharedMemSize(sharedMemSize);
  }

  /** Sets all that stands between {@code <<<} and {@code >>>} in CUDA C++. */
  public KernelLauncher setup(
      dim3 gridSize, dim3 blockSize, int sharedMemSize, @Nullable CUstream stream) {
    return setup(gridSize, blockSize, sharedMemSize).setStream(stream);
  }

  /**
   * Launches the kernel, and waits for its stream.
   *
   * @param args pointers, handles such as texture objects, and primitives other than {@code
   *     boolean}
   * @throws IllegalArgumentException if the kernel takes more arguments, or a larger one
   */
  public void call(Object... args) {
    Pointer[] parameters = new Pointer[args.length];
    Arrays.setAll(parameters, index -> pointerTo(args[index], index));
    LauncherCalls.launchAndWait(
        function, grid, block, sharedMemSize, stream, Pointer.to(parameters));
  }

  private static Pointer pointerTo(@Nullable Object argument, int index) {
    if (argument instanceof NativePointerObject value && !Pointers.target(value).isOnHeap()) {
      return Pointer.to(value);
    } else if (argument instanceof Byte value) {
      return Pointer.to(new byte[] {value});
    } else if (argument instanceof Character value) {
      return Pointer.to(new char[] {value});
    } else if (argument instanceof Short value) {
      return Pointer.to(new short[] {value});
    } else if (argument instanceof Integer value) {
      return Pointer.to(new int[] {value});
    } else if (argument instanceof Long value) {
      return Pointer.to(new long[] {value});
    } else if (argument instanceof Float value) {
      return Pointer.to(new float[] {value});
    } else if (argument instanceof Double value) {
      return Pointer.to(new double[] {value});
    }
    throw new CudaException(
        "Argument %d is %s, but a kernel takes only numbers, handles and pointers to memory that the device can reach"
            .formatted(index, argument));
  }
}
