package wekabridge.fast;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.GainRatioSplitCrit;
import weka.classifiers.trees.j48.InfoGainSplitCrit;
import weka.core.Utils;

/** Chooses a node's test as C4.5 does: the best gain ratio among those of at least average gain. */
final class SplitChooser {
  private static final InfoGainSplitCrit GAIN = new InfoGainSplitCrit();
  private static final GainRatioSplitCrit GAIN_RATIO = new GainRatioSplitCrit();

  private final Columns columns;
  private final J48 options;
  private final int[] predictors;
  /** Whether each attribute enters the average gain. One with very many labels does not. */
  private final boolean[] isAveraged;
  /** Null where the order of ties cannot change any sum. */
  private final TieOrder tieOrder;
  private final Map<Thread, CutScanner> scanners = new ConcurrentHashMap<>();

  /** The weights in the node at hand. */
  private final double[] weightOfRow;
  /** Its rows in the order in which Weka meets each predictor, and after the last of them. */
  private final int[][] orders;
  /** How many of those orders are final. Other cores may scan while the rest are being settled. */
  private volatile int settled;

  SplitChooser(Columns columns, J48 options) {
    this.columns = columns;
    this.options = options;
    predictors = columns.predictors();
    weightOfRow = new double[columns.size];
    orders = new int[predictors.length][];
    isAveraged = new boolean[columns.values.length];
    boolean anyAveraged = false;
    for (int attribute : predictors) {
      int labels = columns.header.attribute(attribute).numValues();
      isAveraged[attribute] = columns.isNumeric(attribute) || Utils.sm(labels, 0.3 * columns.size);
      anyAveraged |= isAveraged[attribute];
    }
    for (int attribute : predictors) {
      isAveraged[attribute] |= !anyAveraged;
    }
    boolean staysWhole = columns.hasWholeWeights() && columns.lacksNoPredictor();
    tieOrder = staysWhole ? null : new TieOrder(columns.size);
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
    Split best = bestOf(candidates, nodeWeight);
    if (best != null) {
      node.split = best;
      node.rows = Rows.weighed(orders[predictors.length - 1], weightOfRow);
      node.counts = best.counts;
      best.nodeWeight = nodeWeight;
      if (columns.hasMissing[best.attribute]) {
        best.counts.addUnknowns(node.rows, columns.values[best.attribute], columns.labels);
      }
      if (best.isNumeric && !options.getDoNotMakeSplitPointActualValue()) {
        best.point = columns.valueAtMost(best.attribute, best.point);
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
        if (sorted != null && tieOrder != null) {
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
    CutScanner scanner =
        scanners.computeIfAbsent(
            Thread.currentThread(),
            thread -> new CutScanner(columns, options.getMinNumObj(), options.getUseMDLcorrection()));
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
    if (!counts.check(options.getMinNumObj())) {
      return null;
    }
    Split split =
        new Split(attribute, branches, false, branches, GAIN.splitCritValue(counts, nodeWeight));
    split.counts = counts;
    return split;
  }

  private Split bestOf(Split[] candidates, double nodeWeight) {
    double sum = 0;
    int count = 0;
    for (Split split : candidates) {
      if (split != null && isAveraged[split.attribute]) {
        sum += split.gain;
        count++;
      }
    }
    Split best = null;
    for (int at = 0; at < candidates.length && count > 0; at++) {
      Split split = candidates[at];
      if (split != null && split.gain >= sum / count - 1e-3) {
        if (split.isNumeric) {
          split.counts = new Counts(2, columns.classes);
          split.counts.addRange(0, orders[at], 0, split.left, columns.labels, weightOfRow);
          split.counts.addRange(1, orders[at], split.left, split.known, columns.labels, weightOfRow);
        }
        split.gainRatio = GAIN_RATIO.splitCritValue(split.counts, nodeWeight, split.gain);
        if (Utils.gr(split.gainRatio, best == null ? 0 : best.gainRatio)) {
          best = split;
        }
      }
    }
    return best;
  }
}
