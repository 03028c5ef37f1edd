package wekabridge.fast;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import weka.classifiers.trees.J48;
import weka.core.Utils;

/** Finds each attribute's best split of a node, on its rows in the order in which Weka meets them. */
final class SplitChooser {
  private final Columns columns;
  private final J48 options;
  private final int[] predictors;
  private final Selection selection;
  private final TieOrder tieOrder;
  private final Map<Thread, RowScanner> scanners = new ConcurrentHashMap<>();

  /** The weights in the node at hand. */
  private final double[] weightOfRow;
  /** Its rows in the order in which Weka meets each predictor, and after the last of them. */
  private final int[][] orders;
  /** How many of those orders are final. Other cores may scan while the rest are being settled. */
  private volatile int settled;

  SplitChooser(Columns columns, J48 options, Selection selection) {
    this.columns = columns;
    this.options = options;
    predictors = columns.predictors();
    weightOfRow = new double[columns.size];
    orders = new int[predictors.length][];
    this.selection = selection;
    tieOrder = new TieOrder(columns.size);
  }

  /**
   * Gives the node a split, its counts and its rows in their new order, if any split is of use.
   * {@code byValue} has its rows sorted by each numeric attribute.
   */
  void choose(Node node, Rows rows, int[][] byValue) throws InterruptedException {
    double nodeWeight = node.counts.total();
    int common = weigh(rows);
    Split[] candidates = new Split[predictors.length];
    settled = 0;
    SpareCores.share(
        1 + predictors.length,
        rows.size(),
        step -> {
          if (step == 0) {
            settleOrders(rows.numbers, byValue);
          } else {
            candidates[step - 1] = bestOn(step - 1, nodeWeight, common);
          }
        });
    Split best = selection.bestOf(candidates, split -> rate(split, nodeWeight));
    if (best != null) {
      selection.adopt(node, best);
      node.rows = Rows.weighed(orders[predictors.length - 1], weightOfRow);
      if (columns.hasMissing[best.attribute]) {
        best.counts.addUnknowns(node.rows, columns.values[best.attribute], columns.labels);
      }
    }
  }

  /** Notes each row's weight, and returns the class of most rows. */
  private int weigh(Rows rows) {
    int[] sizes = new int[columns.classes];
    for (int at = 0; at < rows.size(); at++) {
      weightOfRow[rows.numbers[at]] = rows.weights[at];
      sizes[columns.labels[rows.numbers[at]]]++;
    }
    return Utils.maxIndex(sizes);
  }

  /** Weka sorts the node's rows in place by each numeric attribute, starting from the last order. */
  private void settleOrders(int[] order, int[][] byValue) {
    try {
      for (int at = 0; at < predictors.length; at++) {
        int[] sorted = byValue[predictors[at]];
        if (sorted != null) {
          tieOrder.settle(order, sorted, columns.ranks[predictors[at]]);
        }
        order = sorted == null ? order : sorted;
        orders[at] = order;
        settled = at + 1;
      }
    } finally {
      settled = predictors.length; // so that no other core waits for ever
    }
  }

  private Split bestOn(int predictor, double nodeWeight, int common) {
    while (settled <= predictor) {
      Thread.yield();
    }
    int attribute = predictors[predictor];
    if (!columns.isNumeric(attribute)) {
      return byLabel(attribute, orders[predictor], nodeWeight);
    }
    RowScanner scanner =
        scanners.computeIfAbsent(Thread.currentThread(), thread -> new RowScanner(columns, options));
    return scanner.scan(attribute, orders[predictor], weightOfRow, nodeWeight, common);
  }

  private Split byLabel(int attribute, int[] order, double nodeWeight) {
    int branches = columns.header.attribute(attribute).numValues();
    Counts counts = new Counts(branches, columns.classes);
    double[] column = columns.values[attribute];
    for (int row : order) {
      if (column[row] != Columns.MISSING) {
        counts.add((int) column[row], columns.labels[row], weightOfRow[row]);
      }
    }
    return selection.byLabel(attribute, counts, nodeWeight);
  }

  private void rate(Split split, double nodeWeight) {
    if (split.isNumeric) {
      int[] order = orders[Arrays.binarySearch(predictors, split.attribute)];
      split.counts = new Counts(2, columns.classes);
      split.counts.addRange(0, order, 0, split.left, columns.labels, weightOfRow);
      split.counts.addRange(1, order, split.left, split.known, columns.labels, weightOfRow);
    }
    split.gainRatio = Selection.GAIN_RATIO.splitCritValue(split.counts, nodeWeight, split.gain);
  }
}
