package dev.cuboid.internal.labels;

import dev.cuboid.Extent;
import dev.cuboid.LaunchConfig;
import dev.cuboid.internal.kernels.LabelIndexCu;
import dev.cuboid.internal.kernels.LabelTilesCuh;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.ops.Launches;
import dev.cuboid.internal.ops.Workspace;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The sorted list of the labels that occur in an image. A label's position in that list is its
 * <em>rank</em>. Tables have one entry for each rank, so their size depends on how many labels
 * there are, and not on how great they are.
 *
 * <p>A kernel collects the labels in a hash set. Their number is unknown beforehand, so if the set
 * gets more than half full, the survey is repeated with a larger one.
 */
final class LabelIndex {
  private static final int LOG_FIRST_SLOTS = 18;
  private static final int LOG_GROWTH = 3;
  private static final int LOG_MOST_SLOTS = 27;
  private static final int MOST_LABELS = 1 << (LOG_MOST_SLOTS - 1);

  /** The null pointer, which tells a kernel that each label is its own rank plus 1. */
  private static final long NOT_LISTED = 0;

  private final GridView image;
  private final int count;
  private final IntToLongFunction labelOfRank;
  private final @Nullable GridView listed;

  private LabelIndex(
      GridView image, int count, IntToLongFunction labelOfRank, @Nullable GridView listed) {
    this.image = image;
    this.count = count;
    this.labelOfRank = labelOfRank;
    this.listed = listed;
  }

  /** Finds the labels of an image in linear device memory, and waits for that. */
  @SuppressWarnings("EnumOrdinal") // The generated enum has the order of the kernel's own.
  static LabelIndex of(Workspace workspace, GridView image) {
    for (int log = firstLogSlots(image.extent()); log <= LOG_MOST_SLOTS; log += LOG_GROWTH) {
      GridView slots = FlatArrays.zeros(workspace, 1 << log, FlatArrays.LONGS);
      GridView found = FlatArrays.borrow(workspace, 1 << log, FlatArrays.LONGS);
      GridView findings = FlatArrays.zeros(workspace, 2, FlatArrays.LONGS);
      workspace.launch(
          LabelIndexCu.survey(Launches.typeOf(image), LabelGrids.isImage(image)),
          overTiles(image),
          image,
          slots,
          log,
          found,
          findings);
      long[] results = FlatArrays.first(findings, 2);
      int count = (int) results[LabelIndexCu.Finding.HOW_MANY.ordinal()];
      if (count <= 1 << (log - 1)) {
        long highest = results[LabelIndexCu.Finding.HIGHEST.ordinal()];
        return highest == count
            ? consecutive(image, count)
            : listing(workspace, image, FlatArrays.first(found, count));
      }
    }
    throw new IllegalArgumentException(
        "%s has more than %d different labels, which is the limit; use regions"
            .formatted(image, MOST_LABELS));
  }

  /** Labels that are 1, 2, 3 and so on need no list. */
  private static LabelIndex consecutive(GridView image, int count) {
    // These calls throw for bits that are no label. If both ends are labels, so are those between.
    if (count > 0) {
      LabelTypes.labelOf(1, image.type());
      LabelTypes.labelOf(count, image.type());
    }
    return new LabelIndex(image, count, rank -> rank + 1L, null);
  }

  /** Takes the bits of the labels' elements, in any order. */
  private static LabelIndex listing(Workspace workspace, GridView image, long[] bits) {
    Arrays.sort(bits);
    long[] labels = new long[bits.length];
    Arrays.setAll(labels, rank -> LabelTypes.labelOf(bits[rank], image.type()));
    return new LabelIndex(
        image, labels.length, rank -> labels[rank], FlatArrays.upload(workspace, bits));
  }

  /**
   * Returns the logarithm of the first set's size. A small image gets a set with more than twice as
   * many slots as it has elements, which is always enough.
   */
  private static int firstLogSlots(Extent extent) {
    return Math.min(Long.SIZE + 1 - Long.numberOfLeadingZeros(extent.elements()), LOG_FIRST_SLOTS);
  }

  static int mostLabelsOf(Extent extent) {
    return (int) Math.min(extent.elements(), MOST_LABELS);
  }

  /**
   * Returns the temporary memory for the worst case, in which every element has a label of its own.
   */
  static long mostBytes(Extent extent) {
    long bytes = FlatArrays.bytes(mostLabelsOf(extent), FlatArrays.LONGS);
    for (int log = firstLogSlots(extent); ; log += LOG_GROWTH) {
      bytes +=
          2 * FlatArrays.bytes(1 << log, FlatArrays.LONGS) + FlatArrays.bytes(2, FlatArrays.LONGS);
      if (mostLabelsOf(extent) <= 1 << (log - 1)) {
        return bytes;
      }
    }
  }

  /** For a kernel that uses for_each_tile. */
  static LaunchConfig overTiles(GridView image) {
    Extent extent = image.extent();
    int height = LabelGrids.isImage(image) ? LabelTilesCuh.CELLS : LabelTilesCuh.SIDE;
    Extent tiles =
        new Extent(
            extent.width(),
            Launches.ceilDiv(extent.height(), height),
            Launches.ceilDiv(extent.depth(), LabelTilesCuh.SIDE));
    return Launches.overRows(tiles, new Extent(Launches.WARP, 4), 1);
  }

  /** Writes each label's new number, which {@code numbers} holds at the label's rank. */
  void replace(Workspace workspace, long[] numbers, GridView out) {
    replace(workspace, image, listed(), numbers, out);
  }

  /**
   * Like the other {@code replace}, for an image whose labels are known to be 1, 2, 3 and so on.
   */
  static void replaceConsecutive(
      Workspace workspace, GridView image, long[] numbers, GridView out) {
    replace(workspace, image, NOT_LISTED, numbers, out);
  }

  private static void replace(
      Workspace workspace, GridView image, Object listed, long[] numbers, GridView out) {
    workspace.launch(
        LabelIndexCu.replace(
            Launches.typeOf(image), Launches.typeOf(out), LabelGrids.isImage(image)),
        overTiles(image),
        image,
        listed,
        numbers.length,
        FlatArrays.upload(workspace, numbers),
        out);
  }

  GridView image() {
    return image;
  }

  int count() {
    return count;
  }

  /** The result does not refer to this index, so a table can keep it without the image. */
  IntToLongFunction labelOfRank() {
    return labelOfRank;
  }

  /**
   * Returns the kernels' argument {@code listed}. That is the sorted labels on the device, or the
   * null pointer if they are 1, 2, 3 and so on.
   */
  Object listed() {
    return listed != null ? listed : NOT_LISTED;
  }
}
