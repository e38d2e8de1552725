package dev.cuboid;

import dev.cuboid.internal.launch.Faces;
import dev.cuboid.internal.launch.ImageObject;
import dev.cuboid.internal.launch.OpenDevice;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.signature.Field;
import org.jspecify.annotations.Nullable;

/** Tells the launching layer what lies behind this package's objects. */
final class PublicFaces implements Faces.Unveiler {
  @Override
  public @Nullable GridView gridOf(@Nullable Object face) {
    return face instanceof Grid grid ? grid.view : null;
  }

  @Override
  public @Nullable ImageObject imageOf(@Nullable Object face) {
    if (face instanceof Texture texture) {
      return texture.image;
    }
    return face instanceof Surface surface ? surface.image : null;
  }

  @Override
  public OpenDevice deviceOf(Object grid) {
    return ((Grid) grid).device().open;
  }

  @Override
  public Object faceLike(Object grid, GridView view) {
    Grid model = (Grid) grid;
    return model.faceOf(model.device(), view, model.stream());
  }

  @Override
  public @Nullable Field fieldOf(Class<?> type) {
    if (Grid.class.isAssignableFrom(type)) {
      return type == DeviceBuffer.class ? Field.POINTER : Field.VIEW;
    }
    return type == Texture.class || type == Surface.class ? Field.IMAGE : null;
  }
}
