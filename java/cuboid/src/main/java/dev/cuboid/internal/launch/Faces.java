package dev.cuboid.internal.launch;

import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.signature.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the internal object behind a public one. A public class such as {@code Volume3D} is only a
 * thin <em>face</em> over an internal object, here a {@link GridView}.
 *
 * <p>Kernel arguments reach this layer as plain objects, even inside the user's records. But this
 * layer lies below the public classes, and must not name them. So the package {@code dev.cuboid}
 * installs an {@link Unveiler} here, before the first device is opened.
 */
public final class Faces {
  private static @Nullable Unveiler unveiler;

  /** What only the public classes' own package knows. */
  public interface Unveiler {
    @Nullable GridView gridOf(@Nullable Object face);

    @Nullable ImageObject imageOf(@Nullable Object face);

    /** The device that a grid was created on. */
    OpenDevice deviceOf(Object grid);

    /** Puts a face on a view, with the class, the device and the stream of another grid. */
    Object faceLike(Object grid, GridView view);

    /** How a struct holds an object of a public class, or null if it cannot. */
    @Nullable Field fieldOf(Class<?> type);
  }

  private Faces() {}

  /**
   * Is called by a class initialiser that runs before any device is opened. That makes the field
   * visible to every thread that has a device, although it is not volatile.
   */
  public static void install(Unveiler known) {
    unveiler = known;
  }

  private static Unveiler unveiler() {
    return Objects.requireNonNull(unveiler, "no device has been opened");
  }

  /** The view behind a grid, or the view itself, or null for anything else. */
  static @Nullable GridView gridOf(@Nullable Object face) {
    return face instanceof GridView view ? view : unveiler().gridOf(face);
  }

  public static GridView requireGrid(@Nullable Object grid) {
    return Objects.requireNonNull(gridOf(grid), "the grid is null");
  }

  /** What lies behind a texture or a surface, or null for anything else. */
  static @Nullable ImageObject imageOf(@Nullable Object face) {
    return unveiler().imageOf(face);
  }

  public static OpenDevice deviceOf(Object grid) {
    return unveiler().deviceOf(grid);
  }

  public static Object faceLike(Object grid, GridView view) {
    return unveiler().faceLike(grid, view);
  }

  static @Nullable Field fieldOf(Class<?> type) {
    return type.equals(GridView.class) ? Field.VIEW : unveiler().fieldOf(type);
  }
}
