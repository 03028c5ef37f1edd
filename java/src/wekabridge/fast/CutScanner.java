package wekabridge.fast;

import java.util.Arrays;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.InfoGainSplitCrit;
import weka.core.ContingencyTables;
import weka.core.Utils;

/**
 * Finds the cut of a numeric attribute that C4.5 would take, with few logarithms.
 *
 * <p>A subclass knows the weights to the left of a checkpoint at every few rows. The checkpoints
 * bound the gain of the cuts between them: a side's weighted entropy only grows as it gains rows, so
 * no cut can beat the earlier checkpoint's left side together with the later one's right side. Weka's
 * own criterion then judges only the stretches that could win.
 */
abstract class CutScanner {
  static final InfoGainSplitCrit CRITERION = new InfoGainSplitCrit();

  private static final double LEAST_GAP = 1e-5;
  private static final double MOST_PER_SIDE = 25;

  final Columns columns;
  final int classes;
  /** The most that a cut can gain in the stretch that starts at each checkpoint. */
  final double[] ceilings;
  /** One more checkpoint follows the last stretch. */
  int stretches;

  private final J48 options;
  private final double[] leftEntropy;
  private final double[] rightEntropy;
  private final int[] pending;
  private double[] classTotals;

  CutScanner(Columns columns, J48 options, int checkpoints) {
    this.columns = columns;
    this.options = options;
    classes = columns.classes;
    ceilings = new double[checkpoints];
    leftEntropy = new double[checkpoints];
    rightEntropy = new double[checkpoints];
    pending = new int[4 * checkpoints];
  }

  /** The weight of a class to the left of a checkpoint. */
  abstract double leftOf(int checkpoint, int label);

  /** Whether Weka surely tries a cut at this checkpoint. */
  abstract boolean isTried(int checkpoint);

  /** Whether there is a cut between two neighbouring values. */
  static boolean areApart(double lower, double higher) {
    return lower + LEAST_GAP < higher;
  }

  static double pointBetween(double lower, double higher) {
    double middle = (higher + lower) / 2;
    return middle == higher ? lower : middle;
  }

  /** The weight that each side of a cut must have. It is infinite if there are too few rows. */
  final double leastPerSide(Counts known, int rows) {
    double slack = known.slackOf(known.total());
    double least = 0.1 * known.total() / classes;
    Doubt.unlessClear(least - options.getMinNumObj() - Utils.SMALL, slack);
    Doubt.unlessClear(least - MOST_PER_SIDE - Utils.SMALL, slack);
    if (Utils.smOrEq(least, options.getMinNumObj())) {
      least = options.getMinNumObj();
    } else if (Utils.gr(least, MOST_PER_SIDE)) {
      least = MOST_PER_SIDE;
    }
    // C4.5 compares a number of rows with a weight here.
    Doubt.unlessClear(2 * least - rows - Utils.SMALL, slack);
    return Utils.sm(rows, 2 * least) ? Double.POSITIVE_INFINITY : least;
  }

  /** What C4.5 takes off the gain for having tried this many cuts. */
  final double costOf(int cuts, double nodeWeight) {
    return options.getUseMDLcorrection() ? Utils.log2(cuts) / nodeWeight : 0;
  }

  /**
   * Sets the ceilings, halving only the ranges that could still hold the best cut. Returns the floor,
   * a gain that a cut must reach to matter: {@code lowest}, or {@code margin} below a checkpoint's gain.
   *
   * @param known the rows that have a value
   * @param rows their number
   */
  final double bound(Counts known, double nodeWeight, int rows, double lowest, double margin) {
    classTotals = known.classTotals();
    double total = known.total();
    double entropy = CRITERION.oldEnt(known);
    double scale = (1 - (nodeWeight - total) / nodeWeight) / total;
    double error = (rows + classes + 16) * (Math.ulp(total) + known.grain);
    // For the rounding of the sums, and since Weka takes x ln x as 0 below 1e-6.
    double allowance = (classes + 1) * (2e-4 + 20 * error * Math.max(14, 2 + Math.log(total)));
    double floor = lowest;
    Arrays.fill(ceilings, 0, stretches, Double.NEGATIVE_INFINITY);
    weigh(0);
    weigh(stretches);
    pending[0] = 0;
    pending[1] = stretches;
    for (int next = 0, end = 2; next < end; next += 2) {
      int from = pending[next];
      int to = pending[next + 1];
      double ceiling = scale * (entropy - leftEntropy[from] - rightEntropy[to] + allowance);
      if (ceiling >= floor && classes == 2) {
        ceiling = scale * (entropy - leastAtCorners(from, to) + allowance);
      }
      if (ceiling < floor) {
        continue;
      }
      if (to - from == 1) {
        ceilings[from] = ceiling;
        continue;
      }
      int middle = (from + to) >>> 1;
      weigh(middle);
      if (isTried(middle)) {
        double gain = scale * (entropy - leftEntropy[middle] - rightEntropy[middle] - allowance);
        floor = Math.max(floor, gain - margin);
      }
      pending[end++] = from;
      pending[end++] = middle;
      pending[end++] = middle;
      pending[end++] = to;
    }
    return floor;
  }

  /** Notes the entropy of each side of a checkpoint in bits, times its weight. */
  private void weigh(int checkpoint) {
    double leftTotal = 0;
    double rightTotal = 0;
    double leftTerms = 0;
    double rightTerms = 0;
    for (int label = 0; label < classes; label++) {
      double left = leftOf(checkpoint, label);
      double right = classTotals[label] - left;
      leftTotal += left;
      rightTotal += right;
      leftTerms += term(left);
      rightTerms += term(right);
    }
    leftEntropy[checkpoint] = (term(leftTotal) - leftTerms) / ContingencyTables.log2;
    rightEntropy[checkpoint] = (term(rightTotal) - rightTerms) / ContingencyTables.log2;
  }

  /**
   * A tighter bound for two classes. Between two checkpoints, the left side's two weights stay in a
   * box, and the entropy of both sides is concave in them, so it is least at a corner.
   */
  private double leastAtCorners(int from, int to) {
    double atEnds =
        Math.min(leftEntropy[from] + rightEntropy[from], leftEntropy[to] + rightEntropy[to]);
    if (leftOf(from, 0) == leftOf(to, 0) || leftOf(from, 1) == leftOf(to, 1)) {
      return atEnds;
    }
    double across =
        Math.min(
            entropyAt(leftOf(from, 0), leftOf(to, 1)), entropyAt(leftOf(to, 0), leftOf(from, 1)));
    return Math.min(atEnds, across);
  }

  private double entropyAt(double first, double second) {
    return entropyOf(first, second) + entropyOf(classTotals[0] - first, classTotals[1] - second);
  }

  private static double entropyOf(double first, double second) {
    return (term(first + second) - term(first) - term(second)) / ContingencyTables.log2;
  }

  private static double term(double weight) {
    return CRITERION.lnFunc(weight);
  }
}
