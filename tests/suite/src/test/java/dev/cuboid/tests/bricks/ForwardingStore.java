package dev.cuboid.tests.bricks;

import dev.cuboid.ElementType;
import dev.cuboid.Grid;
import dev.cuboid.bricks.BrickStore;
import java.io.IOException;

/** A user's store that passes on to another only what a store must have. */
class ForwardingStore implements BrickStore {
  private final BrickStore inner;

  ForwardingStore(BrickStore inner) {
    this.inner = inner;
  }

  @Override
  public long width() {
    return inner.width();
  }

  @Override
  public long height() {
    return inner.height();
  }

  @Override
  public long depth() {
    return inner.depth();
  }

  @Override
  public ElementType elementType() {
    return inner.elementType();
  }

  @Override
  public void read(Grid target, long x, long y, long z) throws IOException {
    inner.read(target, x, y, z);
  }

  @Override
  public Writer newWriter() throws IOException {
    return inner.newWriter();
  }
}
