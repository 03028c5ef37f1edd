package wekabridge.filters;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Rows as points under SMOTE's distance: the root of a sum taken in column order.
 *
 * <p>A numeric column is one coordinate and adds its squared difference. A nominal column is one
 * coordinate per class, P(class | label), and adds the sum of their absolute differences.
 *
 * <p>A space that skips gaps leaves out dates, and counts no missing label or class. A difference
 * from a missing or infinite cell is the column's typical one, whatever the other row holds. Were
 * it 0, a row with many gaps would be the nearest to all others.
 */
final class Space {
  final double[][] rows;
  final double[][] points;
  /** Whether each column but the class is numeric. */
  private final boolean[] numeric;
  private final int classes;
  /** The coordinates that come from numeric columns. */
  final int[] axes;

  final boolean skipsGaps;
  /** By coordinate, the difference that stands for an unknown one. Null if none is needed. */
  final double[] typical;
  /** Whether each column is numeric, and has no gap to skip. */
  private final boolean[] plain;
  private final boolean[] gapped;

  /** Label frequencies are counted over all of {@code data}; {@code members} become the points. */
  Space(Instances data, List<Instance> members, boolean skipsGaps) {
    this.skipsGaps = skipsGaps;
    classes = data.numClasses();
    int[] columns =
        IntStream.range(0, data.numAttributes())
            .filter(c -> c != data.classIndex() && !(skipsGaps && data.attribute(c).isDate()))
            .toArray();
    numeric = new boolean[columns.length];
    double[][][] shares = new double[columns.length][][];
    IntStream.Builder numericAxes = IntStream.builder();
    int width = 0;
    for (int i = 0; i < columns.length; i++) {
      numeric[i] = data.attribute(columns[i]).isNumeric();
      if (numeric[i]) {
        numericAxes.add(width++);
      } else {
        shares[i] = classShares(data, columns[i]);
        width += classes;
      }
    }
    axes = numericAxes.build().toArray();
    rows = members.stream().map(Instance::toDoubleArray).toArray(double[][]::new);
    points = new double[rows.length][width];
    plain = numeric.clone();
    gapped = new boolean[columns.length];
    boolean hasGaps = false;
    for (int row = 0; row < rows.length; row++) {
      for (int i = 0, at = 0; i < columns.length; at += numeric[i++] ? 1 : classes) {
        double value = rows[row][columns[i]];
        if (skipsGaps && !Double.isFinite(value)) {
          Arrays.fill(points[row], at, at + (numeric[i] ? 1 : classes), Double.NaN);
          plain[i] = false;
          gapped[i] = true;
          hasGaps = true;
        } else if (numeric[i]) {
          points[row][at] = value;
        } else {
          System.arraycopy(shares[i][(int) value], 0, points[row], at, classes);
        }
      }
    }
    typical =
        hasGaps ? IntStream.range(0, width).mapToDouble(this::typicalDifference).toArray() : null;
  }

  /** The root of the mean squared difference between two known values. */
  private double typicalDifference(int axis) {
    double[] known =
        Arrays.stream(points).mapToDouble(point -> point[axis]).filter(Double::isFinite).toArray();
    double mean = Arrays.stream(known).average().orElse(0);
    return Math.sqrt(2 * Arrays.stream(known).map(x -> (x - mean) * (x - mean)).average().orElse(0));
  }

  /** P(class | label) for each label. Casts count a missing label or class as the first. */
  private double[][] classShares(Instances data, int column) {
    double[][] shares = new double[Math.max(1, data.attribute(column).numValues())][classes];
    for (Instance row : data) {
      if (!(skipsGaps && (row.isMissing(column) || row.classIsMissing()))) {
        shares[(int) row.value(column)][(int) row.classValue()]++;
      }
    }
    for (double[] counts : shares) {
      double total = Arrays.stream(counts).sum();
      Arrays.setAll(counts, label -> counts[label] / total);
    }
    return shares;
  }

  /** The given points by coordinate, so that one loop runs across all of them. */
  double[][] block(int[] members) {
    double[][] block = new double[points[0].length][members.length];
    for (int i = 0; i < members.length; i++) {
      for (int axis = 0; axis < block.length; axis++) {
        block[axis][i] = points[members[i]][axis];
      }
    }
    return block;
  }

  /**
   * Writes the squared distance from {@code point} to the first {@code size} points of a block.
   * The JIT vectorises across points, so each sum keeps its order and its rounding.
   */
  void squaredDistances(double[] point, double[][] block, int size, double[] sums, double[] spare) {
    Arrays.fill(sums, 0, size, 0);
    int axis = 0;
    for (int column = 0; column < numeric.length; ) {
      if (column + 3 < numeric.length
          && plain[column] && plain[column + 1] && plain[column + 2] && plain[column + 3]) {
        addFourSquares(point, block, axis, size, sums);
        column += 4;
        axis += 4;
      } else if (gapped[column]) {
        boolean isNumeric = numeric[column++];
        for (int end = axis + (isNumeric ? 1 : classes); axis < end; axis++) {
          addAcrossGaps(point[axis], block[axis], typical[axis], isNumeric, size, sums);
        }
      } else if (numeric[column++]) {
        addSquare(point[axis], block[axis], size, sums);
        axis++;
      } else {
        addLabelDifference(point, block, axis, size, sums, spare);
        axis += classes;
      }
    }
  }

  /** Between two points whose columns are all numeric. */
  double squaredDistance(int first, int second) {
    double sum = 0;
    for (int axis = 0; axis < numeric.length; axis++) {
      double difference = points[first][axis] - points[second][axis];
      sum += difference * difference;
    }
    return sum;
  }

  private static void addSquare(double own, double[] others, int size, double[] sums) {
    for (int i = 0; i < size; i++) {
      double difference = own - others[i];
      sums[i] += difference * difference;
    }
  }

  private static void addAcrossGaps(
      double own, double[] others, double typical, boolean squares, int size, double[] sums) {
    for (int i = 0; i < size; i++) {
      double known = Math.abs(own - others[i]);
      double difference = Double.isNaN(known) ? typical : known;
      sums[i] += squares ? difference * difference : difference;
    }
  }

  private static void addFourSquares(
      double[] point, double[][] block, int axis, int size, double[] sums) {
    double p0 = point[axis], p1 = point[axis + 1], p2 = point[axis + 2], p3 = point[axis + 3];
    double[] b0 = block[axis], b1 = block[axis + 1], b2 = block[axis + 2], b3 = block[axis + 3];
    for (int i = 0; i < size; i++) {
      double d0 = p0 - b0[i], d1 = p1 - b1[i], d2 = p2 - b2[i], d3 = p3 - b3[i];
      sums[i] = sums[i] + d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3;
    }
  }

  private void addLabelDifference(
      double[] point, double[][] block, int first, int size, double[] sums, double[] terms) {
    Arrays.fill(terms, 0, size, 0);
    for (int axis = first; axis < first + classes; axis++) {
      double own = point[axis];
      double[] others = block[axis];
      for (int i = 0; i < size; i++) {
        terms[i] += Math.abs(own - others[i]);
      }
    }
    for (int i = 0; i < size; i++) {
      sums[i] += terms[i];
    }
  }
}
