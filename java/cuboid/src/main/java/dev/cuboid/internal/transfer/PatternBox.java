package dev.cuboid.internal.transfer;

import java.nio.ByteBuffer;

/** A box of any size that repeats one element. It can only be uploaded. */
public final class PatternBox extends HostBox {
  private final ByteBuffer element;

  public PatternBox(ByteBuffer element) {
    this.element = element;
  }

  @Override
  protected void move(boolean upload, long start, ByteBuffer staging) {
    int size = staging.capacity();
    staging.put(0, element, 0, element.capacity());
    for (int filled = element.capacity(); filled < size; filled *= 2) {
      staging.put(filled, staging, 0, Math.min(filled, size - filled));
    }
  }
}
