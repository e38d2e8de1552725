package dev.cuboid;

import dev.cuboid.internal.launch.ImageObject;

/**
 * A kernel's filtered, read-only view of a grid, made by {@link Grid#texture}. It is passed to a
 * {@code cuboid::Texture2D}, {@code Texture3D} or {@code TextureLayered}, which count elements, or
 * to a {@code cudaTextureObject_t}. It can be used until it or its grid is closed.
 */
public final class Texture implements AutoCloseable {
  final ImageObject image;

  Texture(ImageObject image) {
    this.image = image;
  }

  /** Returns the {@code CUtexObject}, for other CUDA libraries. */
  public long handle() {
    return image.checkedHandle();
  }

  /** Destroys the texture, once queued work is done. The grid stays as it is. */
  @Override
  public void close() {
    image.close();
  }

  @Override
  public String toString() {
    return image.toString();
  }
}
