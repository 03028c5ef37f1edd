package wekabridge.fast;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.NormalizableDistance;
import weka.core.Utils;

/**
 * Weka's squared Euclidean distances, roughly: in single precision, and for a block of rows at a
 * time, which is scaled once and then stays in the processor's cache for many queries.
 *
 * <p>The compiler turns the loops into vector instructions only while their bodies are short. With
 * four columns at once it does so in some runs and not in others, which are five times slower.
 */
final class DistanceBounds {
  static final int BLOCK_ROWS = 1024;

  /** Above the error of one column's difference, whose terms all lie between -1 and 1. */
  private static final double COLUMN_ERROR = 6e-7;
  private static final int FEWEST_COLUMNS = 16;
  private static final double SHARE_OF_SPREAD = 0.97;
  private static final float[] ZEROS = new float[BLOCK_ROWS];
  private static final float[] ONES = new float[BLOCK_ROWS];

  static {
    Arrays.fill(ONES, 1);
  }

  final int size;
  /** The numeric attributes, and then the nominal ones. Dates count for nothing in Weka's distance. */
  private final int[] attributes;
  private final int numeric;
  /** By block, column and row: a label's index, or a number between 0 and 1. */
  private final float[][][] cells;
  /** Likewise 1 where a number is known; null for a column that has them all. */
  private final float[][][] known;
  private final double[] origins;
  private final double[] spans;

  /** What brings a numeric column's cells to the scale of Weka's present ranges. */
  private final float[] scales;
  /** The numeric columns of the loaded block, on that scale. */
  private final float[][] scaled;
  /** Room for those whose range has been widened. The others are on that scale as they are. */
  private final float[][] rescaled;
  private double[][] ranges;
  private int loaded;

  /** A query. A column's difference is its scaled cell less the target. */
  final class Aim {
    private final float[] targets = new float[attributes.length];
    private final boolean[] isMissing = new boolean[numeric];
    /** The difference from a row that lacks the number. */
    private final float[] farthest = new float[numeric];
    /** The numeric columns without any missing value, which take the quickest loop. */
    private final int[] plain = new int[numeric];
    private int plainCount;
  }

  DistanceBounds(Columns columns) {
    size = columns.size;
    int[] numbers = telling(columns, ofType(columns, Attribute.NUMERIC));
    int[] labels = ofType(columns, Attribute.NOMINAL);
    numeric = numbers.length;
    attributes = Arrays.copyOf(numbers, numeric + labels.length);
    System.arraycopy(labels, 0, attributes, numeric, labels.length);
    int blocks = (size + BLOCK_ROWS - 1) / BLOCK_ROWS;
    cells = new float[blocks][attributes.length][BLOCK_ROWS];
    known = new float[blocks][numeric][];
    origins = new double[numeric];
    spans = new double[numeric];
    scales = new float[numeric];
    scaled = new float[numeric][];
    rescaled = new float[numeric][BLOCK_ROWS];
    for (int column = 0; column < attributes.length; column++) {
      if (column < numeric) {
        storeNumbers(column, columns.values[attributes[column]], columns.hasMissing[attributes[column]]);
      } else {
        storeLabels(column, columns.values[attributes[column]]);
      }
    }
  }

  private static int[] ofType(Columns columns, int type) {
    return Arrays.stream(columns.predictors())
        .filter(attribute -> columns.header.attribute(attribute).type() == type)
        .toArray();
  }

  /**
   * Of many columns, those that hold nearly all the spread. Leaving the others out only lowers the
   * bounds a little, and the time goes by the memory that each query reads.
   */
  private static int[] telling(Columns columns, int[] attributes) {
    double[] spreads = Arrays.stream(attributes).mapToDouble(a -> spreadOf(columns, a)).toArray();
    int[] widest = Utils.sort(spreads);
    double dropped = 0;
    int first = 0;
    while (widest.length - first > FEWEST_COLUMNS
        && (dropped += spreads[widest[first]]) <= (1 - SHARE_OF_SPREAD) * Utils.sum(spreads)) {
      first++;
    }
    return Arrays.stream(widest, first, widest.length).map(at -> attributes[at]).toArray();
  }

  /** The variance of a column on Weka's scale from 0 to 1. A gap counts for more than any. */
  private static double spreadOf(Columns columns, int attribute) {
    double[] values = columns.values[attribute];
    DoubleSummaryStatistics range = Arrays.stream(values).summaryStatistics();
    double width = range.getMax() - range.getMin();
    if (columns.hasMissing[attribute] || width == 0) {
      return columns.hasMissing[attribute] ? 1 : 0;
    }
    return Arrays.stream(values).map(x -> Math.pow((x - range.getAverage()) / width, 2)).sum() / values.length;
  }

  private void storeNumbers(int column, double[] values, boolean hasMissing) {
    double least = Columns.MISSING;
    double most = Double.NEGATIVE_INFINITY;
    for (double value : values) {
      least = Math.min(least, value);
      most = value == Columns.MISSING ? most : Math.max(most, value);
    }
    origins[column] = least;
    spans[column] = most > least ? most - least : 0;
    for (int block = 0; block < known.length && hasMissing; block++) {
      known[block][column] = new float[BLOCK_ROWS];
    }
    for (int row = 0; row < size; row++) {
      if (values[row] != Columns.MISSING) {
        double share = spans[column] == 0 ? 0 : (values[row] - least) / spans[column];
        cells[row / BLOCK_ROWS][column][row % BLOCK_ROWS] = (float) share;
        if (hasMissing) {
          known[row / BLOCK_ROWS][column][row % BLOCK_ROWS] = 1;
        }
      }
    }
  }

  private void storeLabels(int column, double[] values) {
    for (int row = 0; row < size; row++) {
      float code = values[row] == Columns.MISSING ? -1 : (float) values[row];
      cells[row / BLOCK_ROWS][column][row % BLOCK_ROWS] = code;
    }
  }

  /** Takes the ranges that Weka has now: it widens them with each row that it is asked about. */
  void scaleTo(double[][] ranges) {
    this.ranges = ranges;
    for (int column = 0; column < numeric; column++) {
      double width = ranges[attributes[column]][NormalizableDistance.R_WIDTH];
      scales[column] = width == 0 ? 0 : (float) (spans[column] / width);
    }
  }

  /** Null if the query or a row lies outside the ranges, where the errors have no bound. */
  Aim aimAt(Instance query) {
    Aim aim = new Aim();
    for (int column = 0; column < numeric; column++) {
      double value = query.value(attributes[column]);
      double least = ranges[attributes[column]][NormalizableDistance.R_MIN];
      double width = ranges[attributes[column]][NormalizableDistance.R_WIDTH];
      boolean isEmpty = origins[column] == Columns.MISSING;
      boolean isMissing = Double.isNaN(value);
      double place = isMissing || width == 0 ? 0 : (value - least) / width;
      double origin = isEmpty || width == 0 ? 0 : (origins[column] - least) / width;
      if (!(place >= 0 && place <= 1 && origin >= 0 && spans[column] <= width)) {
        return null;
      }
      aim.isMissing[column] = isMissing;
      aim.targets[column] = (float) ((isMissing ? 0.5 : place) - origin);
      aim.farthest[column] = isMissing ? 1 : (float) Math.max(place, 1 - place);
      if (!isMissing && known[0][column] == null) {
        aim.plain[aim.plainCount++] = column;
      }
    }
    for (int column = numeric; column < attributes.length; column++) {
      aim.targets[column] = query.isMissing(attributes[column]) ? -2 : (float) query.value(attributes[column]);
    }
    return aim;
  }

  /** A rough distance above this is surely above the exact {@code distance}. */
  float limitFor(double distance) {
    double length = Math.sqrt(distance) + COLUMN_ERROR * Math.sqrt(attributes.length);
    return (float) (length * length * (1 + (attributes.length + 8) * 2.4e-7));
  }

  void load(int block) {
    loaded = block;
    for (int column = 0; column < numeric; column++) {
      float[] values = cells[block][column];
      scaled[column] = scales[column] == 1 ? values : multiplied(values, scales[column], rescaled[column]);
    }
  }

  private static float[] multiplied(float[] values, float scale, float[] products) {
    for (int row = 0; row < BLOCK_ROWS; row++) {
      products[row] = values[row] * scale;
    }
    return products;
  }

  /** The distances of the loaded block's rows. */
  void fill(Aim aim, float[] sums) {
    System.arraycopy(ZEROS, 0, sums, 0, BLOCK_ROWS);
    for (int at = 0; at < aim.plainCount; at += 2) {
      int a = aim.plain[at];
      int b = at + 1 < aim.plainCount ? aim.plain[at + 1] : -1;
      addPlain(scaled[a], aim.targets[a], b < 0 ? ZEROS : scaled[b], b < 0 ? 0 : aim.targets[b], sums);
    }
    for (int column = 0; column < numeric; column++) {
      float[] isKnown = known[loaded][column];
      if (aim.isMissing[column] || isKnown != null) {
        addWithGaps(scaled[column], isKnown == null ? ONES : isKnown, aim, column, sums);
      }
    }
    for (int column = numeric; column < attributes.length; column++) {
      addLabels(cells[loaded][column], aim.targets[column], sums);
    }
  }

  private static void addPlain(float[] a, float targetA, float[] b, float targetB, float[] sums) {
    for (int row = 0; row < BLOCK_ROWS; row++) {
      float first = a[row] - targetA;
      float second = b[row] - targetB;
      sums[row] += first * first + second * second;
    }
  }

  /** A missing number is as far from x as the further end of the range: |x - 0.5| + 0.5. */
  private static void addWithGaps(float[] values, float[] isKnown, Aim aim, int column, float[] sums) {
    float target = aim.targets[column];
    float added = aim.isMissing[column] ? 0.5f : 0;
    float ifMissing = aim.farthest[column];
    for (int row = 0; row < BLOCK_ROWS; row++) {
      float ifKnown = Math.abs(values[row] - target) + added;
      float difference = isKnown[row] * ifKnown + (1 - isKnown[row]) * ifMissing;
      sums[row] += difference * difference;
    }
  }

  private static void addLabels(float[] codes, float target, float[] sums) {
    for (int row = 0; row < BLOCK_ROWS; row++) {
      sums[row] += Math.min(Math.abs(codes[row] - target), 1);
    }
  }
}
