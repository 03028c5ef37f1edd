package wekabridge.fast;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.function.IntPredicate;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/** A training table as primitive columns, of which each numeric one is sorted once. */
final class Columns {
  /** It sorts last and ties with itself, as a missing value does in Weka's sort. */
  static final double MISSING = Double.POSITIVE_INFINITY;

  private static final double LARGEST_VALUE = 1e150;
  private static final double LARGEST_TOTAL_WEIGHT = 1e15;
  private static final int MOST_SPARSE_COLUMNS = 200;
  /** Boosting brings the same values again and again, with other weights. */
  private static final ThreadLocal<WeakReference<Columns>> LAST_SORTED =
      ThreadLocal.withInitial(() -> new WeakReference<>(null));

  final Instances header;
  final int size;
  final int classes;
  /** By attribute and row. */
  final double[][] values;
  /** Each row's class, or -1 if it is missing. */
  final int[] labels;
  final double[] weights;
  final boolean[] hasMissing;
  /** For a numeric attribute, all rows by value, with ties in the table's order. Never changed. */
  final int[][] sorted;
  /** For a numeric attribute, each row's place among the distinct values. */
  final int[][] ranks;

  private Columns(Instances data) {
    header = new Instances(data, 0);
    size = data.size();
    classes = data.numClasses();
    values = new double[data.numAttributes()][size];
    labels = new int[size];
    weights = new double[size];
    hasMissing = new boolean[values.length];
    sorted = new int[values.length][];
    ranks = new int[values.length][];
  }

  /** Null for a table that is left to Weka: an empty or wide sparse one, or one with extremes. */
  static Columns of(Instances data) {
    boolean isWideAndSparse =
        data.numAttributes() > MOST_SPARSE_COLUMNS
            && data.stream().anyMatch(row -> row instanceof SparseInstance);
    if (data.isEmpty() || isWideAndSparse) {
      return null;
    }
    Columns columns = new Columns(data);
    for (int row = 0; row < columns.size; row++) {
      if (!columns.read(row, data.get(row))) {
        return null;
      }
    }
    return data.sumOfWeights() < LARGEST_TOTAL_WEIGHT ? columns : null;
  }

  private boolean read(int row, Instance instance) {
    boolean isOrdinary = instance.weight() >= 0;
    for (int attribute = 0; attribute < values.length; attribute++) {
      double cell = instance.value(attribute);
      boolean isMissing = Double.isNaN(cell);
      values[attribute][row] = isMissing ? MISSING : cell;
      hasMissing[attribute] |= isMissing;
      isOrdinary &= isMissing || Math.abs(cell) < LARGEST_VALUE;
    }
    labels[row] = instance.classIsMissing() ? -1 : (int) instance.classValue();
    weights[row] = instance.weight();
    return isOrdinary;
  }

  boolean isNumeric(int attribute) {
    return header.attribute(attribute).isNumeric();
  }

  /** Every attribute but the class. */
  int[] predictors() {
    return numbersWhere(values.length, attribute -> attribute != header.classIndex());
  }

  int[] numericPredictors() {
    return numbersWhere(values.length, a -> a != header.classIndex() && isNumeric(a));
  }

  int[] labelledRows() {
    return numbersWhere(size, row -> labels[row] >= 0);
  }

  private static int[] numbersWhere(int end, IntPredicate isWanted) {
    int[] numbers = new int[end];
    int count = 0;
    for (int number = 0; number < end; number++) {
      if (isWanted.test(number)) {
        numbers[count++] = number;
      }
    }
    return Arrays.copyOf(numbers, count);
  }

  void sort() throws InterruptedException {
    Columns last = LAST_SORTED.get().get();
    SpareCores.share(
        values.length,
        size,
        attribute -> {
          if (!isNumeric(attribute) || sorted[attribute] != null) {
            return;
          }
          if (last != null && last.hasSorted(attribute, values[attribute])) {
            sorted[attribute] = last.sorted[attribute];
            ranks[attribute] = last.ranks[attribute];
          } else {
            sorted[attribute] = RadixSort.order(values[attribute]);
            ranks[attribute] = ranksOf(values[attribute], sorted[attribute]);
          }
        });
    LAST_SORTED.set(new WeakReference<>(this));
  }

  private boolean hasSorted(int attribute, double[] column) {
    return attribute < values.length
        && sorted[attribute] != null
        && Arrays.equals(values[attribute], column);
  }

  private static int[] ranksOf(double[] column, int[] order) {
    int[] ranks = new int[order.length];
    for (int at = 1, rank = 0; at < order.length; at++) {
      rank += column[order[at]] == column[order[at - 1]] ? 0 : 1;
      ranks[order[at]] = rank;
    }
    return ranks;
  }

  /** The sorted rows that have a class, as a new array. */
  int[] labelledByValue(int attribute) {
    return hasMissing[header.classIndex()]
        ? Arrays.stream(sorted[attribute]).filter(row -> labels[row] >= 0).toArray()
        : sorted[attribute].clone();
  }

  boolean lacksNoPredictor() {
    return numbersWhere(values.length, a -> hasMissing[a] && a != header.classIndex()).length == 0;
  }

  boolean hasWholeWeights() {
    for (double weight : weights) {
      if (weight != Math.rint(weight)) {
        return false;
      }
    }
    return true;
  }

  /** The largest value up to a limit. The first row that has it gives a zero its sign. */
  double valueAtMost(int attribute, double limit) {
    double[] column = values[attribute];
    int[] order = sorted[attribute];
    double largest = column[order[countWhile(order, row -> column[row] <= limit) - 1]];
    return column[order[countWhile(order, row -> column[row] < largest)]];
  }

  /** The length of the prefix that passes a test, by bisection. */
  static int countWhile(int[] order, IntPredicate passes) {
    return countWhile(order.length, at -> passes.test(order[at]));
  }

  static int countWhile(int end, IntPredicate passes) {
    int low = 0;
    int high = end;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (passes.test(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
