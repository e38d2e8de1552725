package dev.cuboid.imglib2;

import dev.cuboid.ElementType;
import dev.cuboid.Grid;
import dev.cuboid.bricks.BrickReader;
import dev.cuboid.bricks.BrickStore;
import java.io.IOException;
import java.util.function.Supplier;
import net.imglib2.RandomAccessibleInterval;

/**
 * A store for an image that is neither one Java array nor a stack of them, such as a cell image or
 * a view.
 */
final class ImageStore implements BrickStore {
  private final RandomAccessibleInterval<?> image;
  private final ElementType type;

  /** Gives each reader and writer a copier of its own, so that its arrays go when the run ends. */
  private final Supplier<GridCopier> copiers;

  ImageStore(RandomAccessibleInterval<?> image, ElementType type, Supplier<GridCopier> copiers) {
    this.image = image;
    this.type = type;
    this.copiers = copiers;
  }

  @Override
  public long width() {
    return image.dimension(0);
  }

  @Override
  public long height() {
    return image.dimension(1);
  }

  @Override
  public long depth() {
    return image.numDimensions() == 2 ? 1 : image.dimension(2);
  }

  @Override
  public ElementType elementType() {
    return type;
  }

  @Override
  public void read(Grid target, long x, long y, long z) throws IOException {
    newReader().read(target, x, y, z);
  }

  @Override
  public BrickReader newReader() {
    GridCopier copier = copiers.get();
    return (target, x, y, z) -> copier.read(new ImageBox(x, y, z, target.extent()), target);
  }

  @Override
  public Writer newWriter() {
    GridCopier copier = copiers.get();
    LostWrites losses = new LostWrites();
    return new Writer() {
      @Override
      public void write(Grid source, long x, long y, long z) {
        copier.write(new ImageBox(x, y, z, source.extent()), source, losses);
      }

      @Override
      public void commit() {
        losses.checkAtEnd();
      }
    };
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Equal pixels in different images do not overlap.
  public boolean overwrites(BrickStore input) {
    return input instanceof ImageStore other && other.image == image;
  }
}
