package dev.cuboid.imglib2;

/**
 * Fails a run whose output forgets what is written to it. ImgLib2 has no read-only images: a view
 * that computes its pixels silently takes each write into a temporary object. Nothing tells such a
 * view from a writable one, so writes are read back until one has been kept.
 *
 * <p>A lost write alone proves nothing, since an extended image is meant to drop what is written
 * beyond its bounds, and any view may hide such an image. So a run fails only if no write was kept.
 */
final class LostWrites {
  private volatile boolean hasKeptAny;
  private volatile boolean hasLostAny;

  boolean isInDoubt() {
    return !hasKeptAny;
  }

  /** Notes whether the image has kept a write that should have changed it. */
  void note(boolean wasKept) {
    if (wasKept) {
      hasKeptAny = true;
    } else {
      hasLostAny = true;
    }
  }

  void checkAtEnd() {
    if (hasLostAny && !hasKeptAny) {
      throw refusal();
    }
  }

  static IllegalArgumentException refusal() {
    return new IllegalArgumentException(
        "the output image does not keep what is written to it, as it computes or loads its pixels"
            + " anew for each access. A view from Converters is an output only if it is made with"
            + " a SamplerConverter; otherwise write to an Img");
  }
}
