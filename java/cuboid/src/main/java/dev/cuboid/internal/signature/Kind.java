package dev.cuboid.internal.signature;

/** What is known of a parameter's type. signature_probe.cuh counts on the order. */
public enum Kind {
  STRUCT(""),
  INTEGER(""),
  FLOAT(""),
  POINTER(""),
  VIEW_2D("View2D"),
  VIEW_3D("View3D"),
  TEXTURE_2D("Texture2D"),
  TEXTURE_3D("Texture3D"),
  TEXTURE_LAYERED("TextureLayered"),
  SURFACE_2D("Surface2D"),
  SURFACE_3D("Surface3D"),
  SURFACE_LAYERED("SurfaceLayered"),
  /** A bare {@code CuboidImage}, which any texture or surface fits. */
  IMAGE(""),
  /** An integer of PTX, which may be a pointer. */
  PTX_INTEGER(""),
  /** A scalar of PTX that has no type. */
  PTX_BITS(""),
  /** A struct of PTX, which may be a view, a texture or a surface. */
  PTX_STRUCT(""),
  /** Only the size is known. */
  UNKNOWN("");

  /** Its template in cuboid.cuh, or empty. */
  public final String template;

  Kind(String template) {
    this.template = template;
  }
}
