package dev.cuboid;

import dev.cuboid.internal.launch.Signature;
import dev.cuboid.internal.natives.Scratch;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@code __global__} function of a {@link Program}. A launch returns at once, so a kernel's fault
 * is reported by a later call.
 *
 * <table>
 *   <caption>What each parameter takes</caption>
 *   <tr><th>Parameter<th>Argument
 *   <tr><td>{@code cuboid::View2D<T>}, {@code View3D<T>}<td>a {@link Grid} in linear memory
 *   <tr><td>{@code T*}<td>a {@linkplain Grid#isDense() dense} grid, or null
 *   <tr><td>{@code cuboid::Texture3D<T>} and the like, {@code cudaTextureObject_t}
 *       <td>a {@link Texture}
 *   <tr><td>{@code cuboid::Surface3D<T>} and the like, {@code cudaSurfaceObject_t}
 *       <td>a {@link Surface}
 *   <tr><td>a number<td>Java's number of the same size and kind; nothing is converted
 *   <tr><td>a struct, {@code float4}...<td>a record or an array, by value
 * </table>
 *
 * <p>An argument that does not fit throws {@link IllegalArgumentException}, which names the kernel
 * and the position, and nothing runs.
 */
public final class Kernel {
  private final KernelFunction function;
  private final GpuStream stream;

  Kernel(KernelFunction function, GpuStream stream) {
    this.function = function;
    this.stream = stream;
  }

  /** Returns the name that this was found by. */
  public String name() {
    return function.name;
  }

  /** Returns the most threads that a block of this kernel can have. */
  public int maxBlockThreads() {
    return function.mostThreads;
  }

  /**
   * Returns a view of this kernel whose launches go to a stream. They refuse a grid that names
   * another, unless one of the two is the default stream.
   */
  public Kernel on(GpuStream stream) {
    return new Kernel(function, stream.checkedFor(this.stream.context, this));
  }

  /**
   * Launches at least one thread for each position of an extent. Blocks are whole, so the kernel
   * must ignore the threads beyond it.
   */
  public void launch(Extent threads, @Nullable Object... arguments) {
    launch(function.covering(threads), arguments);
  }

  /** Launches a given grid of blocks. */
  public void launch(LaunchConfig config, @Nullable Object... arguments) {
    Objects.requireNonNull(arguments, "arguments; pass a lone null pointer as (Object) null");
    Signature signature =
        function.signature != null
            ? function.signature
            : Arguments.signatureOf(function.name, arguments);
    try (Holds holds = stream.beginQueueing();
        Scratch scratch = Scratch.open()) {
      holds.add(function.program.lifetime);
      function.prepareFor(config);
      int size = signature.bytes();
      long packed = scratch.allocate(size);
      new Arguments(stream, scratch, holds).pack(function.name, signature, arguments, packed);
      if (stream.isCapturing()) {
        function.program.keepBindings(stream);
      }
      if (stream.isClear()) {
        stream.keep(holds);
        function.launch(config, stream, scratch, packed, size);
      } else {
        byte[] saved = new byte[size];
        scratch.buffer(packed, size).get(saved);
        stream.enqueue(holds, () -> launchLater(config, saved));
      }
    }
  }

  private void launchLater(LaunchConfig config, byte[] packed) {
    try (Scratch scratch = Scratch.open()) {
      function.launch(config, stream, scratch, scratch.bytes(packed), packed.length);
    }
  }

  @Override
  public String toString() {
    return "kernel " + name();
  }
}
