package dev.cuboid.internal.labels;

import dev.cuboid.Extent;
import dev.cuboid.LaunchConfig;
import dev.cuboid.internal.kernels.LabelSumsCu;
import dev.cuboid.internal.kernels.LabelSumsCu.Field;
import dev.cuboid.internal.memory.BoxFills;
import dev.cuboid.internal.memory.GridView;
import dev.cuboid.internal.ops.Launches;
import dev.cuboid.internal.ops.Precision;
import dev.cuboid.internal.ops.Workspace;
import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Measures every label of an image, and presents the results as a list. It launches label_sums.cu,
 * downloads that kernel's table, and decodes an entry only when it is asked for.
 *
 * <p>The table holds only whole numbers, because atomic additions of floats would round differently
 * from run to run. Sums of intensities are in fixed point, counted from the label's least value. A
 * minimum is stored with its bits inverted, so that the table can start as zeros and take only
 * maxima.
 */
final class LabelSums extends AbstractList<Measurement> implements RandomAccess {
  /** Keeps the fields of a few labels in different cache lines, where atomics run side by side. */
  private static final int LEAST_WIDTH = 128;

  private static final int FIELDS = Field.values().length;

  private final int count;
  private final IntToLongFunction labelOfRank;

  /** A row for each field. */
  private final long[][] table;

  private final boolean hasIntensities;

  private LabelSums(LabelIndex index, long[][] table, boolean hasIntensities) {
    this.count = index.count();
    this.labelOfRank = index.labelOfRank();
    this.table = table;
    this.hasIntensities = hasIntensities;
  }

  /** Measures every label, and waits for that. The intensities are in linear device memory. */
  static LabelSums of(Workspace workspace, LabelIndex index, @Nullable GridView intensities) {
    GridView image = index.image();
    boolean hasIntensities = intensities != null;
    GridView values = intensities != null ? intensities : image;
    GridView table =
        workspace.temporary(extentFor(index.count(), hasIntensities), FlatArrays.LONGS);
    BoxFills.fill(table, FlatArrays.LONGS.newElement());
    Precision precision = hasIntensities ? Precision.of(values.type()) : Precision.FLOAT;
    LabelSumsCu.Real real = LabelSumsCu.Real.valueOf(precision.name());
    int type = Launches.typeOf(image);
    int valueType = Launches.typeOf(values);
    boolean isImage = LabelGrids.isImage(image);
    LaunchConfig config = LabelIndex.overTiles(image);
    Object[] arguments = {image, values, index.listed(), index.count(), table};
    workspace.launch(
        LabelSumsCu.outline(real, type, valueType, hasIntensities, isImage), config, arguments);
    if (hasIntensities) {
      workspace.launch(
          LabelSumsCu.addIntensities(real, type, valueType, isImage), config, arguments);
    }
    return new LabelSums(index, FlatArrays.downloadRows(table), hasIntensities);
  }

  static long bytes(int labels, boolean hasIntensities) {
    return Workspace.bytesOfTemporary(extentFor(labels, hasIntensities), FlatArrays.LONGS);
  }

  @SuppressWarnings("EnumOrdinal") // The generated enum has the order of the kernel's own.
  private static Extent extentFor(int labels, boolean hasIntensities) {
    return new Extent(
        Math.max(labels, LEAST_WIDTH), hasIntensities ? FIELDS : Field.LEAST_VALUE.ordinal());
  }

  @Override
  public int size() {
    return count;
  }

  @Override
  public Measurement get(int rank) {
    long label = labelOfRank.applyAsLong(Objects.checkIndex(rank, count));
    long voxels = entry(Field.VOXELS, rank);
    return new Measurement(
        label,
        voxels,
        positionsOf(rank, Field.LEAST_X, Field.GREATEST_X, Field.SUM_X),
        positionsOf(rank, Field.LEAST_Y, Field.GREATEST_Y, Field.SUM_Y),
        positionsOf(rank, Field.LEAST_Z, Field.GREATEST_Z, Field.SUM_Z),
        hasIntensities ? intensitiesOf(rank, (double) voxels) : null);
  }

  private Measurement.Positions positionsOf(int rank, Field least, Field greatest, Field sum) {
    return new Measurement.Positions(
        ~(int) entry(least, rank), (int) entry(greatest, rank), entry(sum, rank));
  }

  private Measurement.Intensities intensitiesOf(int rank, double voxels) {
    double greatest = valueOfKey(entry(Field.GREATEST_VALUE, rank));
    double least = Double.isNaN(greatest) ? greatest : valueOfKey(~entry(Field.LEAST_VALUE, rank));
    if (!Double.isFinite(least) || !Double.isFinite(greatest)) {
      return new Measurement.Intensities(least, greatest, least + greatest, Double.NaN);
    }
    int exponent = (int) entry(Field.EXPONENT, rank);
    double sum = fixedPoint(Field.SUM_HIGH, Field.SUM_LOW, rank);
    double squares = fixedPoint(Field.SQUARES_HIGH, Field.SQUARES_LOW, rank);
    return new Measurement.Intensities(
        least,
        greatest,
        Math.scalb(Math.fma(voxels, Math.scalb(least, -exponent), sum), exponent),
        Math.scalb(Math.max(squares - sum * sum / voxels, 0), 2 * exponent));
  }

  private double fixedPoint(Field high, Field low, int rank) {
    long lowSum = entry(low, rank);
    long upper = entry(high, rank) + (lowSum >>> Integer.SIZE);
    double whole = Math.scalb((double) upper, Integer.SIZE) + (double) (lowSum & 0xffff_ffffL);
    return Math.scalb(whole, -LabelSumsCu.FRACTION_BITS);
  }

  /** The inverse of key_of in keys.cuh, for a double. */
  private static double valueOfKey(long key) {
    return Double.longBitsToDouble(key < 0 ? key ^ Long.MIN_VALUE : ~key);
  }

  @SuppressWarnings("EnumOrdinal") // The generated enum has the order of the kernel's own.
  private long entry(Field field, int rank) {
    return table[field.ordinal()][rank];
  }
}
