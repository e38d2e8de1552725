package dev.cuboid;

import dev.cuboid.internal.launch.KernelFunction;
import dev.cuboid.internal.queue.StreamQueue;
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
  private final StreamQueue stream;

  Kernel(KernelFunction function, StreamQueue stream) {
    this.function = function;
    this.stream = stream;
  }

  /** Returns the name that this was found by. */
  public String name() {
    return function.name();
  }

  /** Returns the most threads that a block of this kernel can have. */
  public int maxBlockThreads() {
    return function.mostThreads();
  }

  /**
   * Returns a view of this kernel whose launches go to a stream. They refuse a grid that names
   * another, unless one of the two is the default stream. For a texture or a surface whose grid
   * names another, they are put in order with the work of that stream.
   */
  public Kernel on(GpuStream stream) {
    return new Kernel(function, stream.queue.checkedFor(this.stream.context(), this));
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
    function.launch(stream, config, arguments);
  }

  @Override
  public String toString() {
    return "kernel " + name();
  }
}
