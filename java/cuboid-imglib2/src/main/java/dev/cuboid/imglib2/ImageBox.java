package dev.cuboid.imglib2;

import dev.cuboid.Extent;
import dev.cuboid.Grid;
import java.util.ArrayList;
import java.util.List;

/** A box of an image, counted from the image's minimum. */
record ImageBox(long x, long y, long z, Extent extent) {
  /** Returns the parts of this box in each tile of a grid that starts at 0, x varying fastest. */
  List<ImageBox> cutAlong(long[] tileSides) {
    List<ImageBox> parts = new ArrayList<>();
    for (Span inZ : spans(z, extent.depth(), tileSides[2])) {
      for (Span inY : spans(y, extent.height(), tileSides[1])) {
        for (Span inX : spans(x, extent.width(), tileSides[0])) {
          Extent size = new Extent(inX.length(), inY.length(), inZ.length());
          parts.add(new ImageBox(inX.start(), inY.start(), inZ.start(), size));
        }
      }
    }
    return parts;
  }

  /** Returns how many parts {@link #cutAlong} would give. */
  long countParts(long[] tileSides) {
    return (long) spans(x, extent.width(), tileSides[0]).size()
        * spans(y, extent.height(), tileSides[1]).size()
        * spans(z, extent.depth(), tileSides[2]).size();
  }

  /** Returns where a position of the image lies in a flat array that holds this box. */
  int indexOf(long atX, long atY, long atZ) {
    return (int) (atX - x + extent.width() * (atY - y + extent.height() * (atZ - z)));
  }

  /** Returns the region for a part of this box, in a grid that holds this box. */
  Grid regionFor(ImageBox part, Grid grid) {
    return grid.region((int) (part.x - x), (int) (part.y - y), (int) (part.z - z), part.extent);
  }

  private record Span(long start, int length) {}

  private static List<Span> spans(long first, int length, long tileSide) {
    List<Span> spans = new ArrayList<>();
    for (long start = first, end = first + length; start < end; ) {
      int inTile = (int) Math.min(end - start, tileSide - start % tileSide);
      spans.add(new Span(start, inTile));
      start += inTile;
    }
    return spans;
  }
}
